#include "catalog/catalog.h"

#include "base/cpu.h"

const ss_catalog *ss_builtins(void)
{
    return SS_FOR_THIS_CPU(ss_catalog);
}
