#pragma once

#include <heapduel/pool.h>

typedef struct Spark {
    double age;
} Spark;
HD_POOL_SINGLETON(Spark);

Spark *spark_from_other_file(void);
