/* The release and the commit that this program was built from. */
#ifndef SS_BASE_VERSION_H
#define SS_BASE_VERSION_H

extern const char ss_version[];
extern const char ss_commit[];

#endif
