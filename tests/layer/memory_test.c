/* What the layer keeps is bounded, and goes with its module or device. */
#include "layer/rewrite/sources.h"
#include "mock/tour.h"
#include "support/heap.h"

#include <spirv/unified1/spirv.h>

/* The allocator's own caches. */
enum {
    SLACK = 128 << 10
};

/* Runs `count` steps after as many as it takes to fill the layer's caches. */
static void expect_flat_memory(void (*step)(const App *, Spirv, uint32_t), uint32_t count) {
    enum {
        WARM_UP = MAX_REWRITES + MAX_LOOSE_SOURCES
    };
    unsetenv("HONE_LOG");
    Spirv code = sample_code(0);
    size_t at_start = heap_bytes_in_use(), when_warm = 0;
    App app = app_open((AppConfig){0});
    for (uint32_t i = 0; i < WARM_UP + count; i++) {
        if (i == WARM_UP)
            when_warm = heap_bytes_in_use();
        step(&app, code, 100 + i);
    }
    assert_in_range(heap_bytes_in_use(), 0, when_warm + SLACK);
    app_close(&app);
    assert_in_range(heap_bytes_in_use(), 0, at_start + SLACK);
}

static void use_new_code(const App *app, Spirv code, uint32_t number) {
    set_salt(code, number);
    assert_int_equal(take_tour(app, code, number).baked, TOUR_PIPELINES);
}

static void use_new_value(const App *app, Spirv code, uint32_t number) {
    Stage stage;
    expect_baked(app, create_compute(app, compute_info(&stage, VK_NULL_HANDLE, code, number)),
                 number);
}

static void use_new_device(const App *app, Spirv code, uint32_t number) {
    (void)app;
    App another = app_open((AppConfig){0});
    use_new_value(&another, code, number);
    app_close(&another);
}

TEST(ten_thousand_modules) {
    expect_flat_memory(use_new_code, 10000);
}

TEST(ten_thousand_variants) {
    expect_flat_memory(use_new_value, 10000);
}

TEST(ten_thousand_devices) {
    expect_flat_memory(use_new_device, 10000);
}

/* The sample, with about `size` bytes of OpString. */
static Spirv large_code(size_t size) {
    enum {
        STRING_WORDS = 0x8000
    };
    Spirv sample = sample_code(0);
    size_t strings = size / sizeof(uint32_t) / STRING_WORDS;
    Spirv code = {.count = sample.count + strings * STRING_WORDS};
    code.words = allocate(code.count, sizeof *code.words);
    const uint32_t *rest = spirv_find(sample, SpvOpDecorate);
    size_t head = rest - sample.words;
    uint32_t *end = mempcpy(code.words, sample.words, head * sizeof *end);
    for (size_t i = 0; i < strings; i++, end += STRING_WORDS) {
        end[0] = (uint32_t)STRING_WORDS << 16 | SpvOpString;
        end[1] = code.words[BOUND_WORD]++;
        memset(end + 2, 'x', (STRING_WORDS - 3) * sizeof *end);
    }
    memcpy(end, rest, (sample.count - head) * sizeof *end);
    return code;
}

TEST(kept_code_has_a_limit) {
    enum {
        SIZE = 16 << 20
    };
    Spirv code = large_code(SIZE);
    size_t at_start = heap_bytes_in_use();
    App app = app_open((AppConfig){0});
    for (uint32_t i = 0; i < MAX_KEPT_BYTES / SIZE + 2; i++) {
        set_salt(code, i);
        use_new_value(&app, code, 42);
        assert_in_range(heap_bytes_in_use(), 0, at_start + MAX_KEPT_BYTES + SLACK);
    }
    app_close(&app);
    spirv_free(&code);
}

TEST(code_goes_with_its_module) {
    Spirv code = large_code(4 << 20);
    App app = app_open((AppConfig){0});
    size_t at_start = heap_bytes_in_use();
    VkShaderModule module = create_module(&app, code);
    assert_true(heap_bytes_in_use() > at_start + SLACK);
    Stage stage;
    MockPipeline *pipeline = create_compute(&app, compute_info(&stage, module, code, 42));
    CALL(&app, DestroyShaderModule, module, NULL);
    expect_baked(&app, pipeline, 42);
    assert_in_range(heap_bytes_in_use(), 0, at_start + SLACK);
    app_close(&app);
    spirv_free(&code);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MOCKED(ten_thousand_modules),      MOCKED(ten_thousand_variants),
        MOCKED(ten_thousand_devices),      MOCKED(kept_code_has_a_limit),
        MOCKED(code_goes_with_its_module),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
