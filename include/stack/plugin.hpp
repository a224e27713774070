/* libstack-plugin for C++11 and later.
 *
 * Include this in place of <stack/plugin.h> in the file that calls stack_tf_main or
 * stack_tf_test_new. An exception that leaves a handler, validator, comparator, probe, `configure`
 * or release function then fails that call with its what(), and the provider goes on. */
#ifndef STACK_PLUGIN_HPP
#define STACK_PLUGIN_HPP

#include <stack/plugin.h>
#include <stack/plugin_test.h>

#include <exception>

/* ---- Exceptions ---- */

namespace stack_tf
{

/* The provider's `guard`. Name it yourself only if `main` is in a C file. */
inline void guard(stack_tf_call *call, void (*run)(void *context), void *context)
{
    try {
        run(context);
    } catch (const std::exception &problem) {
        const char *what = problem.what();
        stack_tf_error(call, nullptr, "Exception in the provider", "%s", what ? what : "");
    } catch (...) {
        stack_tf_error(call, nullptr, "Exception in the provider",
                       "It threw something that is not a std::exception. Report this to the "
                       "provider's author.");
    }
}

namespace detail
{

/* The library copies a provider's declaration, so a temporary one serves. */
inline const stack_tf_provider *guarded(const stack_tf_provider *provider,
                                        stack_tf_provider &&copy = stack_tf_provider())
{
    if (!provider || provider->guard)
        return provider;
    copy = *provider;
    copy.guard = guard;
    return &copy;
}

} // namespace detail
} // namespace stack_tf

/* stack_tf_main and stack_tf_test_new now give the guard to a provider that has none. */
#define stack_tf_main(provider, argc, argv) \
    stack_tf_main(::stack_tf::detail::guarded(provider), argc, argv)
#define stack_tf_test_new(provider) stack_tf_test_new(::stack_tf::detail::guarded(provider))

#endif
