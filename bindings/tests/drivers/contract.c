// Every promise of wavetile.h. It is run under valgrind, which judges the rules of ownership.

#include <assert.h>
#include <pthread.h>
#include <string.h>

#include "wavetile.h"

static const char PONDS[] = "......\n.~~...\n.~~...\n......\n......\n......\n";
static const char JOB[] = "{\"samples\": \"ponds.txt\", \"n\": 2, \"size\": [12, 8], \"seed\": 5}";

static void fails(WavetileError *error, WavetileCode code, const char *phrase) {
    assert(wavetile_error_code(error) == code);
    assert(strstr(wavetile_error_message(error), phrase));
    assert(strstr(wavetile_error_json(error), "\"remedies\":["));
    wavetile_error_free(error);
}

static void refused(WavetileError *error, const char *phrase) {
    fails(error, WAVETILE_CODE_BAD_USAGE, phrase);
}

static WavetileModel *ponds(void) {
    WavetileFiles *files = wavetile_files_new(false);
    WavetileModel *model;
    assert(!wavetile_files_add(files, "ponds.txt", (const uint8_t *)PONDS, strlen(PONDS)));
    assert(!wavetile_model_new(JOB, files, NULL, &model));
    wavetile_files_free(files);
    return model;
}

static void bad_arguments_are_errors(void) {
    WavetileModel *model = ponds(), *other = model;
    WavetileFiles *files = wavetile_files_new(false);
    WavetileResult *result;
    WavetileCells cells;
    WavetilePixels pixels;
    WavetileEncoded encoded;
    WavetileRegion corner = {0, 0, 2, 2}, beyond = {UINT32_MAX, 0, UINT32_MAX, 2};
    const char *no_pin = NULL;

    refused(wavetile_files_add(NULL, "a", (const uint8_t *)"a", 1), "`files`");
    refused(wavetile_files_add(files, NULL, (const uint8_t *)"a", 1), "`path`");
    refused(wavetile_files_add(files, "a", NULL, 1), "`bytes`");
    refused(wavetile_files_add(files, "a", (const uint8_t *)"a", SIZE_MAX), "`bytes`");
    assert(!wavetile_files_add(files, "empty", NULL, 0));
    refused(wavetile_model_new(NULL, files, NULL, &other), "`job`");
    assert(!other);
    refused(wavetile_model_new(JOB, files, NULL, NULL), "`out`");
    refused(wavetile_model_new("\xff", files, NULL, &other), "UTF-8");
    refused(wavetile_model_new("{", files, NULL, &other), "JSON");
    refused(wavetile_model_new("{\"sise\": 3}", files, NULL, &other), "size");
    fails(wavetile_model_new("{\"samples\": \"samples/rooms.png\"}", files, NULL, &other),
          WAVETILE_CODE_BAD_INPUT, "rooms.png");
    refused(wavetile_model_adapt(NULL, "{}", NULL, &other), "`model`");
    refused(wavetile_model_adapt(model, NULL, NULL, &other), "`changes`");
    refused(wavetile_generate(NULL, 1, NULL, &result), "`model`");
    refused(wavetile_generate(model, 1, NULL, NULL), "`out`");
    refused(wavetile_chunk(NULL, 1, 0, 0, NULL, &result), "`model`");
    refused(wavetile_result_cells(NULL, &cells), "`result`");
    refused(wavetile_result_pixels(NULL, &pixels), "`result`");
    refused(wavetile_result_encode(NULL, "a.png", NULL, &encoded), "`result`");
    refused(wavetile_result_edit(NULL, corner, 1, NULL, 0, NULL), "`result`");

    assert(!wavetile_generate(model, 1, NULL, &result));
    refused(wavetile_result_cells(result, NULL), "`out`");
    refused(wavetile_result_encode(result, NULL, NULL, &encoded), "`path`");
    refused(wavetile_result_edit(result, corner, 1, NULL, 1, NULL), "`pins`");
    refused(wavetile_result_edit(result, corner, 1, &no_pin, 1, NULL), "`pins`");
    refused(wavetile_result_edit(result, beyond, 1, NULL, 0, NULL), "");

    assert(!wavetile_model_name(NULL, 0) && !wavetile_model_name(model, 2));
    assert(!wavetile_model_warning(NULL, 0) && wavetile_model_seed(NULL) == 0);
    assert(wavetile_error_code(NULL) == WAVETILE_CODE_OK && !*wavetile_error_message(NULL));
    wavetile_cancel(NULL);
    wavetile_cancel_free(NULL);
    wavetile_error_free(NULL);
    wavetile_files_free(NULL);
    wavetile_model_free(NULL);
    wavetile_result_free(NULL);
    wavetile_result_free(result);
    wavetile_files_free(files);
    wavetile_model_free(model);
}

static void a_result_outlives_its_model_and_views_outlive_each_other(void) {
    WavetileModel *model = ponds();
    WavetileResult *result;
    WavetileCells cells, again;
    WavetilePixels pixels;
    WavetileEncoded encoded;
    const char *pin = "3,3=~";
    uint32_t water = strcmp(wavetile_model_name(model, 0), "~") ? 1 : 0;

    assert(wavetile_model_seed(model) == 5);
    assert(!wavetile_generate(model, 1, NULL, &result));
    wavetile_model_free(model);
    assert(!wavetile_result_edit(result, (WavetileRegion){0, 0, 12, 8}, 2, &pin, 1, NULL));
    assert(!wavetile_result_cells(result, &cells) && !wavetile_result_pixels(result, &pixels));
    assert(!wavetile_result_encode(result, "a.txt", NULL, &encoded));
    assert(!wavetile_result_cells(result, &again));
    assert(cells.width == 12 && cells.height == 8 && cells.values[3 * 12 + 3] == water);
    assert(pixels.width == 12 && pixels.rgba[12 * 8 * 4 - 1] == 255);
    assert(encoded.count == 1 && !strcmp(encoded.files[0].path, "a.txt"));
    assert(encoded.files[0].length == 13 * 8 && encoded.files[0].bytes[3 * 13 + 3] == '~');
    wavetile_result_free(result);
}

static void an_adapted_model_fails_and_warns_by_itself(void) {
    WavetileModel *model = ponds(), *clash;
    WavetileResult *result;
    const char *changes = "{\"pin\": [\"1,1=~\", \"1,1=.\"], \"output\": \"a.png\"}";
    uint32_t count = 0;

    assert(!wavetile_model_adapt(model, changes, NULL, &clash));
    fails(wavetile_generate(clash, 1, NULL, &result), WAVETILE_CODE_IMPOSSIBLE, "1,1");
    while (wavetile_model_warning(clash, count)) count++;
    assert(strstr(wavetile_model_warning(clash, count - 1), "output"));
    wavetile_model_free(clash);
    wavetile_model_free(model);
}

static void a_map_follows_the_origins(void) {
    const char *job = "{\"samples\": \"samples/rooms.png\", \"with\": \"samples/rooms.png=copy\", "
                      "\"n\": 1, \"size\": [5, 3]}";
    WavetileModel *model;
    WavetileResult *result;
    WavetileBitmap bitmap;
    WavetilePixels pixels;

    assert(!wavetile_model_new(job, NULL, NULL, &model));
    assert(wavetile_model_name(model, wavetile_model_value_count(model) - 1));
    assert(!wavetile_model_name(model, wavetile_model_value_count(model)));
    assert(!wavetile_generate(model, 1, NULL, &result));
    assert(!wavetile_result_pixels(result, &pixels));
    assert(!wavetile_result_bitmap(result, "copy", &bitmap));
    assert(bitmap.width == 5 && bitmap.bits == 8);
    assert(!memcmp((const uint8_t *)bitmap.data + 14 * bitmap.channels, pixels.rgba + 14 * 4, 3));
    assert(!wavetile_result_origins(result, &bitmap));
    assert(bitmap.channels == 3 && bitmap.bits == 16 && ((const uint16_t *)bitmap.data)[44] == 0);
    assert(!wavetile_result_bitmap(result, NULL, &bitmap) && bitmap.height == 3);
    refused(wavetile_result_bitmap(result, "other", &bitmap), "no map other");
    refused(wavetile_result_origins(NULL, &bitmap), "`result`");
    wavetile_result_free(result);
    wavetile_model_free(model);
}

static void *cancel_it(void *cancel) {
    wavetile_cancel(cancel);
    return NULL;
}

static void another_thread_cancels_one_call_only(void) {
    WavetileModel *model = ponds(), *huge;
    WavetileCancel *cancel = wavetile_cancel_new();
    WavetileResult *result;
    pthread_t thread;

    assert(!wavetile_model_adapt(model, "{\"size\": 2048, \"threads\": 1}", cancel, &huge));
    pthread_create(&thread, NULL, cancel_it, cancel);
    fails(wavetile_generate(huge, 1, cancel, &result), WAVETILE_CODE_GAVE_UP, "cancel");
    pthread_join(thread, NULL);
    wavetile_cancel_free(cancel);
    assert(!wavetile_generate(model, 1, NULL, &result));
    wavetile_result_free(result);
    wavetile_model_free(huge);
    wavetile_model_free(model);
}

int main(void) {
    bad_arguments_are_errors();
    a_result_outlives_its_model_and_views_outlive_each_other();
    an_adapted_model_fails_and_warns_by_itself();
    a_map_follows_the_origins();
    another_thread_cancels_one_call_only();
}
