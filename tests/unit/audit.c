/*
 * Tests the parsers of two formats that audit reads without libelf: fat binaries and ld.so.cache.
 */
#include "binary/fatbin.h"
#include "resolve/ld_cache.h"

#include "unit.h"

#include <zstd.h>

enum { CONTAINER = 16, ENTRY = 64, PAYLOAD = 64, FATBIN = CONTAINER + ENTRY + PAYLOAD };

static const char ptx[] = ".visible .entry bump() { ret; }";

static void put(unsigned char *at, uint64_t value, size_t size, bool big_endian)
{
    for (size_t i = 0; i < size; i++)
        at[big_endian ? size - 1 - i : i] = (unsigned char)(value >> 8 * i);
}

/* Returns a fat binary with one container and one entry: compute_90a, compressed with zstd. */
static Bytes make_fatbin(Arena *arena, uint64_t unpacked_size)
{
    unsigned char *bytes = arena_array(arena, unsigned char, FATBIN), *entry = bytes + CONTAINER;
    put(bytes, 0x00100001ba55ed50, 8, false);
    put(bytes + 8, ENTRY + PAYLOAD, 8, false);
    put(entry, 1, 2, false);
    put(entry + 4, ENTRY, 4, false);
    put(entry + 8, PAYLOAD, 8, false);
    put(entry + 16, ZSTD_compress(entry + ENTRY, PAYLOAD, ptx, sizeof ptx, 1), 4, false);
    put(entry + 28, 90, 4, false);
    put(entry + 40, 0x108000, 8, false);
    put(entry + 56, unpacked_size, 8, false);
    return (Bytes){bytes, FATBIN};
}

static void an_entry_is_listed_and_unpacked(void **state)
{
    FatbinEntries entries = {0};
    Bytes code;
    Error error;
    assert_true(fatbin_parse(*state, make_fatbin(*state, sizeof ptx), false, &entries, &error));
    assert_int_equal(entries.len, 1);
    assert_string_equal(fatbin_entry_name(*state, entries.at), "compute_90a");
    assert_true(fatbin_unpack(*state, entries.at, &code, &error));
    assert_string_equal((const char *)code.data, ptx);
}

static void a_huge_entry_is_refused_before_it_is_unpacked(void **state)
{
    FatbinEntries entries = {0};
    Bytes code;
    Error error;
    assert_true(fatbin_parse(*state, make_fatbin(*state, UINT64_MAX), false, &entries, &error));
    assert_false(fatbin_unpack(*state, entries.at, &code, &error));
    assert_non_null(strstr(error.text, "limit"));
}

static void a_fatbin_that_is_cut_anywhere_is_refused(void **state)
{
    Error error;
    for (Bytes bytes = make_fatbin(*state, sizeof ptx); --bytes.size;)
        assert_false(fatbin_parse(*state, bytes, false, &(FatbinEntries){0}, &error));
}

static void code_runs_on_the_gpus_that_its_suffix_allows(void **state)
{
    static const struct {
        DeviceCodeKind kind;
        const char *built;
        unsigned gpu;
        bool runs;
    } cases[] = {
        {DEVICE_CUBIN, "sm_80", 89, true},      {DEVICE_CUBIN, "8.6", 80, false},
        {DEVICE_CUBIN, "89", 90, false},        {DEVICE_PTX, "compute_75", 120, true},
        {DEVICE_PTX, "compute_100", 90, false}, {DEVICE_PTX, "compute_90a", 100, false},
        {DEVICE_CUBIN, "sm_100a", 103, false},  {DEVICE_CUBIN, "sm_100f", 103, true},
        {DEVICE_PTX, "100f", 120, false},       {DEVICE_LTO, "90", 90, false},
    };
    (void)state;
    array_each (one, cases) {
        FatbinEntry entry = {.kind = one->kind};
        assert_true(gpu_arch_parse(one->built, &entry.arch));
        assert_int_equal(fatbin_entry_runs_on(&entry, one->gpu), one->runs);
    }
}

static Bytes make_cache(Arena *arena, bool big_endian)
{
    enum { HEADER = 48, STRINGS = HEADER + 24 };
    static const char path[] = "/opt/libx.so.1";
    unsigned char *bytes = arena_array(arena, unsigned char, STRINGS + sizeof path);
    strcpy((char *)bytes, "glibc-ld.so.cache1.1");
    put(bytes + 20, 1, 4, big_endian);
    put(bytes + HEADER + 4, STRINGS + strlen("/opt/"), 4, big_endian);
    put(bytes + HEADER + 8, STRINGS, 4, big_endian);
    memcpy(bytes + STRINGS, path, sizeof path);
    return (Bytes){bytes, STRINGS + sizeof path};
}

static void a_cache_is_read_in_either_byte_order(void **state)
{
    Error error;
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        Map paths = {0};
        assert_true(ld_cache_parse(*state, make_cache(*state, big_endian), &paths, &error));
        assert_true(strings_contain(map_get(&paths, "libx.so.1"), "/opt/libx.so.1"));
    }
}

static void a_cache_that_is_cut_anywhere_is_refused(void **state)
{
    Error error;
    for (Bytes bytes = make_cache(*state, false); bytes.size--;)
        assert_false(ld_cache_parse(*state, bytes, &(Map){0}, &error));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(an_entry_is_listed_and_unpacked),
        ARENA_TEST(a_huge_entry_is_refused_before_it_is_unpacked),
        ARENA_TEST(a_fatbin_that_is_cut_anywhere_is_refused),
        ARENA_TEST(code_runs_on_the_gpus_that_its_suffix_allows),
        ARENA_TEST(a_cache_is_read_in_either_byte_order),
        ARENA_TEST(a_cache_that_is_cut_anywhere_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
