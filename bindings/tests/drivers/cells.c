// `cells JOB` prints the size and then each cell's name, a line each.
// `cells JOB COUNT` only makes the cells, for COUNT seeds.

#include <stdio.h>
#include <stdlib.h>

#include "wavetile.h"

static void must(WavetileError *error) {
    if (error) {
        fputs(wavetile_error_message(error), stderr);
        exit(wavetile_error_code(error));
    }
}

int main(int argc, char **argv) {
    WavetileModel *model;
    must(wavetile_model_new(argv[1], NULL, NULL, &model));
    for (int index = 0; index < (argc > 2 ? atoi(argv[2]) : 1); index++) {
        WavetileResult *result;
        WavetileCells cells;
        must(wavetile_generate(model, wavetile_model_seed(model) + index, NULL, &result));
        must(wavetile_result_cells(result, &cells));
        if (argc == 2) {
            printf("%zu %zu %zu\n", cells.width, cells.height, cells.depth);
            for (size_t at = 0; at < cells.width * cells.height * cells.depth; at++) {
                puts(wavetile_model_name(model, cells.values[at]));
            }
        }
        wavetile_result_free(result);
    }
    wavetile_model_free(model);
}
