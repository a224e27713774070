// A provider in C++11 that throws or crashes wherever its configuration says.
#include <stack/plugin.hpp>

#include <csignal>
#include <cstring>
#include <stdexcept>
#include <string>

namespace
{

bool is(const stack_tf_value *value, const char *name, const char *wanted)
{
    const char *text = stack_tf_string(value, name);
    return text && std::strcmp(text, wanted) == 0;
}

void throw_if(const stack_tf_value *value, const char *name, const char *place)
{
    if (is(value, name, place))
        throw std::runtime_error(std::string("100% thrown in ") + place);
}

int recurse(int depth)
{
    volatile char room[4096] = {1};
    return depth < 0 ? 0 : recurse(depth + 1) + room[depth % 4096];
}

bool probe(stack_tf_call *, void *self)
{
    throw_if(static_cast<stack_tf_value *>(self), "fault", "probe");
    return true;
}

void throw_in_release(void *)
{
    throw std::runtime_error("100% thrown in release");
}

void create(stack_tf_call *call, stack_tf_value *self)
{
    stack_tf_set_string(self, "id", "made");
    if (is(self, "fault", "partial"))
        stack_tf_save_partial(call);
    throw_if(self, "fault", "create");
    throw_if(self, "fault", "partial");
    if (is(self, "fault", "number"))
        throw 7;
    if (is(self, "fault", "release"))
        stack_tf_own(call, self, throw_in_release);
    if (is(self, "fault", "signal"))
        std::raise(SIGFPE);
    // Long enough for the siblings to throw while this one is at work.
    if (is(self, "fault", "none"))
        stack_tf_cancelled(call, 500);
    stack_tf_wait(call, probe, self, "nothing");
}

void refresh(stack_tf_call *, stack_tf_value *self)
{
    throw_if(self, "fault", "read");
    if (is(self, "fault", "overflow"))
        stack_tf_set_int(self, "id", recurse(0));
}

void update(stack_tf_call *, stack_tf_value *self)
{
    throw_if(self, "fault", "update");
}

void destroy(stack_tf_call *, stack_tf_value *self)
{
    throw_if(self, "fault", "destroy");
}

void plan(stack_tf_call *, stack_tf_value *self)
{
    throw_if(self, "fault", "plan");
}

void validate(stack_tf_call *, const stack_tf_value *fault)
{
    throw_if(fault, nullptr, "validate");
}

bool same(stack_tf_call *, const stack_tf_value *a, const stack_tf_value *b)
{
    throw_if(a, nullptr, "same");
    throw_if(b, nullptr, "same");
    return false;
}

void *configure(stack_tf_call *, const stack_tf_value *config)
{
    throw_if(config, "fault", "configure");
    return nullptr;
}

stack_tf_attribute text(const char *name, unsigned flags)
{
    stack_tf_attribute attribute = {};
    attribute.name = name;
    attribute.type = "string";
    attribute.flags = flags;
    return attribute;
}

} // namespace

int main(int argc, char **argv)
{
    const stack_tf_attribute settings[] = {text("fault", STACK_TF_OPTIONAL), {}};
    stack_tf_attribute attributes[] = {
        text("fault", STACK_TF_REQUIRED), text("id", STACK_TF_COMPUTED | STACK_TF_KEEP), {}};
    attributes[0].validate = validate;
    attributes[0].same = same;

    stack_tf_resource thing = {};
    thing.name = "exceptions_thing";
    thing.attributes = attributes;
    thing.create = create;
    thing.read = refresh;
    thing.update = update;
    thing.destroy = destroy;
    thing.plan = plan;
    const stack_tf_resource *const resources[] = {&thing, nullptr};

    stack_tf_provider provider = {};
    provider.address = "example/exceptions";
    provider.attributes = settings;
    provider.resources = resources;
    provider.configure = configure;
    return stack_tf_main(&provider, argc, argv);
}
