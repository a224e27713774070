// Parses a config once. Prints the CPU seconds of that call and of freeing its result, and how many
// entries the map under the given keys has. A process parses once, so that each reader starts on a
// fresh heap.
//
// usage: parse libstack|jansson|simdjson FILE KEY...
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <jansson.h>
#include <map>
#include <memory>
#include <simdjson.h>
#include <stack/stack.h>
#include <string>

namespace
{

struct timing {
    double parsing, freeing;
    size_t entries;
};

template <typename Work> double cpu_seconds(Work work)
{
    const std::clock_t start = std::clock();
    work();
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

timing time_libstack(const simdjson::padded_string &json, const char *const *keys)
{
    stack_config *config = nullptr;
    const double parsing = cpu_seconds([&] {
        if (stack_config_parse(&config, json.data(), json.size(), nullptr) != STACK_OK)
            std::fputs("libstack refused the config\n", stderr);
    });
    const stack_value *map = stack_config_root(config);
    for (; *keys; keys++)
        map = stack_value_get(map, *keys);
    const size_t entries = stack_value_count(map);
    return {parsing, cpu_seconds([&] { stack_config_free(config); }), entries};
}

timing time_jansson(const simdjson::padded_string &json, const char *const *keys)
{
    json_t *root = nullptr;
    const double parsing =
        cpu_seconds([&] { root = json_loadb(json.data(), json.size(), 0, nullptr); });
    const json_t *map = json_object_get(root, "config");
    for (; *keys; keys++)
        map = json_object_get(map, *keys);
    const size_t entries = json_object_size(map);
    return {parsing, cpu_seconds([&] { json_decref(root); }), entries};
}

timing time_simdjson(const simdjson::padded_string &json, const char *const *keys)
{
    std::unique_ptr<simdjson::dom::parser> parser(new simdjson::dom::parser);
    simdjson::simdjson_result<simdjson::dom::element> map;
    const double parsing = cpu_seconds([&] { map = parser->parse(json); });
    for (map = map["config"]; *keys; keys++)
        map = map[*keys];
    simdjson::dom::object object;
    const size_t entries = map.get(object) == simdjson::SUCCESS ? object.size() : 0;
    return {parsing, cpu_seconds([&] { parser.reset(); }), entries};
}

} // namespace

int main(int argc, char **argv)
{
    const std::map<std::string, decltype(&time_libstack)> readers = {
        {"libstack", time_libstack}, {"jansson", time_jansson}, {"simdjson", time_simdjson}};
    simdjson::padded_string json;
    if (argc < 4 || !readers.count(argv[1]) || simdjson::padded_string::load(argv[2]).get(json)) {
        std::fputs("usage: parse libstack|jansson|simdjson FILE KEY...\n", stderr);
        return EXIT_FAILURE;
    }
    const timing took = readers.at(argv[1])(json, argv + 3);
    std::printf("%f %f %zu\n", took.parsing, took.freeing, took.entries);
}
