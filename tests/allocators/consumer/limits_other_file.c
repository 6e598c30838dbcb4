#include "spark.h"

Spark *spark_from_other_file(void) {
    return Spark_take();
}
