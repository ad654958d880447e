#include "base/version.h"

const char ss_version[] = SS_VERSION;
const char ss_commit[] = SS_COMMIT;
