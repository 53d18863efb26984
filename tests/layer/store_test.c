/* The store of remembered rewrites: by itself, and as the layer uses it. */
#include "layer/base/store.h"
#include "mock/tour.h"
#include "os/shared_file.h"
#include "os/threads.h"
#include "support/random.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define FILE_PATH "folder/" STORE_FILE
#define DEFAULT_FOLDER ".cache/hone-rewrites"

enum {
    SMALL_RING = 64 << 10,
    LARGEST_VALUE = 1500,
    WRITERS = 4,
    VALUES_EACH = 200
};

static Digest key_of(uint32_t number) {
    return digest_of(&number, sizeof number);
}

static size_t make_value(uint32_t number, char *bytes) {
    uint64_t state = number;
    size_t size = 1 + random_below(&state, LARGEST_VALUE);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (char)random_word(&state);
    return size;
}

static bool put(Store *store, uint32_t number) {
    char bytes[LARGEST_VALUE];
    size_t size = make_value(number, bytes);
    return store_put(store, key_of(number), bytes, size / 2, bytes + size / 2, size - size / 2);
}

/* How many of these values are there. A wrong one fails the test. */
static uint32_t count_held(Store *store, uint32_t first, uint32_t count) {
    uint32_t held = 0;
    for (uint32_t number = first; number < first + count; number++) {
        char expected[LARGEST_VALUE];
        OsBytes value = store_get(store, key_of(number));
        if (!value.data)
            continue;
        assert_int_equal(value.size, make_value(number, expected));
        assert_memory_equal(value.data, expected, value.size);
        free(value.data);
        held++;
    }
    return held;
}

static void put_all(Store *store, uint32_t first, uint32_t count) {
    for (uint32_t number = first; number < first + count; number++)
        assert_true(put(store, number));
}

static struct stat status_of(const char *path) {
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    return status;
}

TEST(the_oldest_values_go_and_those_in_use_stay) {
    Store *store = store_open("folder", SMALL_RING);
    for (uint32_t number = 0; number < 2000; number++) {
        assert_true(put(store, number));
        assert_int_equal(count_held(store, 0, 1), 1);
    }
    assert_int_equal(count_held(store, 1, 1800), 0);
    assert_int_equal(count_held(store, 1970, 30), 30);
    assert_in_range(status_of(FILE_PATH).st_size, 0, STORE_TABLE_BYTES + SMALL_RING);
    static const char huge[SMALL_RING];
    assert_false(store_put(store, key_of(1), huge, sizeof huge, NULL, 0));
    store_close(store);
}

static void overwrite(off_t offset, size_t size, uint64_t seed) {
    char *bytes = allocate(size, 1);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (char)(seed ? random_word(&seed) : 0xFF);
    int file = open(FILE_PATH, O_WRONLY);
    assert_int_equal(pwrite(file, bytes, size, offset), size);
    close(file);
    free(bytes);
}

TEST(damage_only_loses_values) {
    const struct {
        off_t offset;
        size_t size;
        uint64_t seed;
    } harms[] = {{0, 8, 0},
                 {0, 8, 1},
                 {0, STORE_TABLE_BYTES, 0},
                 {0, STORE_TABLE_BYTES, 2},
                 {STORE_TABLE_BYTES + 100, 1, 3},
                 {STORE_TABLE_BYTES, SMALL_RING, 4}};
    Store *store = store_open("folder", SMALL_RING);
    for (size_t i = 0; i <= COUNT_OF(harms); i++) {
        put_all(store, 0, 20);
        assert_int_equal(count_held(store, 0, 20), 20);
        if (i < COUNT_OF(harms))
            overwrite(harms[i].offset, harms[i].size, harms[i].seed);
        else
            assert_int_equal(truncate(FILE_PATH, STORE_TABLE_BYTES / 2), 0);
        count_held(store, 0, 20);
    }
    assert_int_equal(count_held(store, 0, 20), 0);
    put_all(store, 0, 20);
    assert_int_equal(count_held(store, 0, 20), 20);
    store_close(store);
}

TEST(a_kill_leaves_it_usable) {
    for (uint32_t round = 0; round < 20; round++) {
        pid_t child = fork();
        Store *store = store_open("folder", SMALL_RING);
        if (child == 0)
            for (uint32_t number = 0;; number++)
                put(store, number % 300);
        usleep(500 + 130 * round);
        kill(child, SIGKILL);
        waitpid(child, NULL, 0);
        count_held(store, 0, 300);
        put_all(store, 1000, 10);
        assert_int_equal(count_held(store, 1000, 10), 10);
        store_close(store);
    }
}

typedef struct Writer {
    pthread_t thread;
    Store *store;
    uint32_t first;
} Writer;

static void *write_values(void *context) {
    const Writer *writer = context;
    for (uint32_t number = writer->first; number < writer->first + VALUES_EACH; number++) {
        put(writer->store, number);
        free(store_get(writer->store, key_of(number / 2)).data);
    }
    return NULL;
}

/* Each opening has its own lock on the file, as another process's would. */
TEST(threads_and_processes_lose_none_of_each_others_values) {
    Store *stores[] = {store_open("folder", STORE_RING_BYTES),
                       store_open("folder", STORE_RING_BYTES)};
    Writer writers[WRITERS];
    for (uint32_t i = 0; i < WRITERS; i++) {
        writers[i] = (Writer){.store = stores[i % 2], .first = i * VALUES_EACH};
        assert_int_equal(pthread_create(&writers[i].thread, NULL, write_values, &writers[i]), 0);
    }
    for (uint32_t i = 0; i < WRITERS; i++)
        pthread_join(writers[i].thread, NULL);
    assert_int_equal(count_held(stores[0], 0, WRITERS * VALUES_EACH), WRITERS * VALUES_EACH);
    store_close(stores[0]);
    store_close(stores[1]);
}

TEST(a_stopped_process_with_the_lock_stops_no_other) {
    OsSharedFile stopped;
    assert_true(os_shared_open(&stopped, "folder", STORE_FILE) && os_shared_try_lock(stopped));
    Store *store = store_open("folder", SMALL_RING);
    put_all(store, 0, 20);
    assert_int_equal(count_held(store, 0, 20), 20);
    store_close(store);
    os_shared_close(stopped);
}

TEST(it_is_for_its_owner_only) {
    mode_t old_mask = umask(0);
    store_close(store_open("folder", SMALL_RING));
    umask(old_mask);
    assert_int_equal(status_of("folder").st_mode & 0777, 0700);
    assert_int_equal(status_of(FILE_PATH).st_mode & 0777, 0600);

    chmod(FILE_PATH, 0644);
    store_close(store_open("folder", SMALL_RING));
    assert_int_equal(status_of(FILE_PATH).st_mode & 0777, 0600);
    /* Another user could have put code in it. */
    chmod(FILE_PATH, 0666);
    assert_null(store_open("folder", SMALL_RING));

    write_text("precious", "text");
    assert_int_equal(remove(FILE_PATH) || symlink("../precious", FILE_PATH), 0);
    assert_null(store_open("folder", SMALL_RING));
    assert_int_equal(remove(FILE_PATH) || mkfifo(FILE_PATH, 0600), 0);
    assert_null(store_open("folder", SMALL_RING));
}

TEST(a_later_launch_does_not_optimize_again) {
    expect_perfect_tour();
    assert_int_equal(logged(", 3 worked out"), 1);
    unsigned compilations = mock.compilations;
    expect_perfect_tour();
    assert_int_equal(logged(", 0 worked out"), 1);
    assert_int_equal(mock.compilations, compilations);
    assert_true(os_is_regular_file(DEFAULT_FOLDER "/" STORE_FILE));
}

TEST(other_settings_have_other_answers) {
    static const char *const changes[][2] = {
        {"HONE_LEVEL", "fast"}, {"HONE_PASSES", "-fold"}, {"HONE_PASSES", "+fold"}};
    expect_perfect_tour();
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        setenv(changes[i][0], changes[i][1], true);
        mock_empty_cache();
        expect_perfect_tour();
        unsetenv(changes[i][0]);
    }
    assert_int_equal(logged(", 3 worked out"), 1 + COUNT_OF(changes));
}

TEST(it_can_be_moved_or_turned_off) {
    static const char *const ways[][2] = {{"HONE_CACHE_DIR", "off"},
                                          {"HONE_CACHE_DIR", "elsewhere"},
                                          {"XDG_CACHE_HOME", "caches"},
                                          {"MESA_SHADER_CACHE_DISABLE", "true"},
                                          {"__GL_SHADER_DISK_CACHE", "0"}};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        setenv(ways[i][0], ways[i][1], true);
        expect_perfect_tour();
        unsetenv(ways[i][0]);
    }
    assert_false(os_exists(".cache"));
    assert_true(os_exists("elsewhere/" STORE_FILE) &&
                os_exists("caches/hone-rewrites/" STORE_FILE));
    assert_int_equal(logged("not remembering rewrites: "), 2);
    setenv("MESA_SHADER_CACHE_DISABLE", "false", true);
    expect_perfect_tour();
    unsetenv("MESA_SHADER_CACHE_DISABLE");
    assert_true(os_exists(DEFAULT_FOLDER));
}

static void tour_on_a_full_disk(void) {
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){200, 200}), 0);
    expect_perfect_tour();
}

TEST(a_full_or_unreachable_store_costs_only_time) {
    unsetenv("HONE_LOG");
    run_in_child(tour_on_a_full_disk);
    assert_int_equal(count_in_file("stderr", "\n"), 0);
    setenv("XDG_CACHE_HOME", "/dev/null/cache", true);
    run_in_child(expect_perfect_tour);
    assert_int_equal(count_in_file("stderr", "\n"), 0);
    setenv("HONE_CACHE_DIR", "/dev/null/cache", true);
    run_in_child(expect_perfect_tour);
    assert_int_equal(count_in_file("stderr", "cannot use cache_dir /dev/null/cache: "), 1);
}

static void read_without_the_right_to_write(void) {
    enum {
        NOBODY = 65534
    };
    if (geteuid() == 0)
        assert_int_equal(
            chown("folder", NOBODY, 0) || chown(FILE_PATH, NOBODY, 0) || seteuid(NOBODY), 0);
    Store *store = store_open("folder", SMALL_RING);
    assert_int_equal(count_held(store, 0, 5), 5);
    assert_false(put(store, 5));
    store_close(store);
    assert_int_equal(seteuid(getuid()), 0);
}

TEST(a_read_only_store_is_still_read) {
    Store *store = store_open("folder", SMALL_RING);
    put_all(store, 0, 5);
    store_close(store);
    assert_int_equal(chmod(FILE_PATH, 0400) || chmod(".", 0755), 0);
    run_in_child(read_without_the_right_to_write);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SANDBOXED(the_oldest_values_go_and_those_in_use_stay),
        SANDBOXED(damage_only_loses_values),
        SANDBOXED(a_kill_leaves_it_usable),
        SANDBOXED(threads_and_processes_lose_none_of_each_others_values),
        SANDBOXED(a_stopped_process_with_the_lock_stops_no_other),
        SANDBOXED(it_is_for_its_owner_only),
        SANDBOXED(a_read_only_store_is_still_read),
        MOCKED(a_later_launch_does_not_optimize_again),
        MOCKED(other_settings_have_other_answers),
        MOCKED(it_can_be_moved_or_turned_off),
        MOCKED(a_full_or_unreachable_store_costs_only_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
