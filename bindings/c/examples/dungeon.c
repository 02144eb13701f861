// Learns from a map in memory, and prints a larger one whose floor is all joined.

#include <stdio.h>
#include <string.h>

#include "wavetile.h"

static const char SAMPLE[] =
    "############\n"
    "#....#######\n"
    "#..........#\n"
    "#....###...#\n"
    "##.#####...#\n"
    "##.######.##\n"
    "#...#####.##\n"
    "#.........##\n"
    "#...########\n"
    "############\n";

static const char JOB[] =
    "{\"samples\": \"rooms.txt\", \"size\": [48, 16], \"border\": \"#\", \"connect\": \".\"}";

int main(void) {
    WavetileFiles *files = wavetile_files_new(false);
    WavetileModel *model = NULL;
    WavetileResult *result = NULL;
    WavetileCells cells;

    WavetileError *error =
        wavetile_files_add(files, "rooms.txt", (const uint8_t *)SAMPLE, strlen(SAMPLE));
    if (!error) error = wavetile_model_new(JOB, files, NULL, &model);
    if (!error) error = wavetile_generate(model, 7, NULL, &result);
    if (!error) error = wavetile_result_cells(result, &cells);

    if (error) {
        fprintf(stderr, "%s\n", wavetile_error_message(error));
    } else {
        for (size_t y = 0; y < cells.height; y++) {
            for (size_t x = 0; x < cells.width; x++) {
                fputs(wavetile_model_name(model, cells.values[y * cells.width + x]), stdout);
            }
            putchar('\n');
        }
    }

    int code = wavetile_error_code(error);
    wavetile_error_free(error);
    wavetile_result_free(result);
    wavetile_model_free(model);
    wavetile_files_free(files);
    return code;
}
