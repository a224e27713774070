// Reads the configs of several installs at once, and prints each as `path = value` lines.
//
//     c++ -std=c++11 -pthread pairs.cpp $(pkg-config --cflags --libs libstack) -o pairs
//     NUON_API_URL=... NUON_API_TOKEN=... ./pairs INSTALL_ID...
#include <stack/stack.hpp>

#include <cstdlib>
#include <future>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

namespace
{

void check(stack_status status, stack_error *error)
{
    const libstack::error_ptr owner(error);
    if (status != STACK_OK)
        throw std::runtime_error(stack_error_message(error));
}

libstack::config_ptr fetch(stack_client *client, const char *install_id)
{
    const libstack::request_ptr request(stack_request_new(client));
    stack_request_set_install_id(request.get(), install_id);
    stack_config *config;
    stack_error *error;
    const stack_status status = stack_fetch_config(&config, request.get(), &error);
    check(status, error);
    return libstack::config_ptr(config);
}

std::string text_of(const stack_value *value)
{
    size_t length;
    if (stack_value_is_sensitive(value))
        return "(sensitive)";
    if (const char *text = stack_value_string(value, &length))
        return std::string(text, length);
    switch (stack_value_kind(value)) {
    case STACK_KIND_BOOL:
        return stack_value_bool(value) ? "true" : "false";
    case STACK_KIND_INTEGER:
        return std::to_string(stack_value_integer(value));
    case STACK_KIND_NULL:
        return "null";
    default:
        return "(empty)";
    }
}

// No exception may pass through the library.
bool print_pair(void *, const char *path, const stack_value *value) noexcept
{
    return static_cast<bool>(std::cout << path << " = " << text_of(value) << '\n');
}

} // namespace

int main(int argc, char **argv)
{
    // One client serves all threads, which share its connections and its token.
    const libstack::client_ptr client(stack_client_new(nullptr));
    stack_client_use_environment(client.get());
    try {
        std::vector<std::future<libstack::config_ptr>> reads;
        for (int i = 1; i < argc; i++)
            reads.push_back(std::async(std::launch::async, fetch, client.get(), argv[i]));
        for (auto &read : reads) {
            stack_error *error;
            const stack_status status =
                stack_config_pairs(read.get().get(), print_pair, nullptr, &error);
            check(status, error);
        }
    } catch (const std::exception &problem) {
        std::cerr << "pairs: " << problem.what() << '\n';
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
