/* Owning handles for libstack, for C++11 and later. Since 0.12.
 *
 * Each is a std::unique_ptr that calls its type's `_free`. Pass `get()` to the functions of
 * <stack/stack.h>, and give a handle what an out-parameter received, as C++23's std::out_ptr does.
 * Declare a client before its requests, so that it is freed after them. */
#ifndef STACK_STACK_HPP
#define STACK_STACK_HPP

#include <stack/stack.h>

#include <memory>

/* Not `stack`, which would clash with std::stack after `using namespace std`. */
namespace libstack
{

namespace detail
{

template <typename T, void (*release)(T *)> struct deleter {
    void operator()(T *owned) const noexcept
    {
        release(owned);
    }
};

template <typename T, void (*release)(T *)> using handle = std::unique_ptr<T, deleter<T, release>>;

} // namespace detail

using client_ptr = detail::handle<stack_client, stack_client_free>;
using request_ptr = detail::handle<stack_request, stack_request_free>;
using config_ptr = detail::handle<stack_config, stack_config_free>;
using error_ptr = detail::handle<stack_error, stack_error_free>;
using review_ptr = detail::handle<stack_review, stack_review_free>;
using review_options_ptr = detail::handle<stack_review_options, stack_review_options_free>;
/* For text that the library gave, such as a stamp. */
using string_ptr = detail::handle<char, stack_string_free>;

} // namespace libstack

#endif
