/* An execution's worlds and cleanups. */
#include "runtime/core/core.h"

struct aps_cleanup {
    struct aps_cleanup *older;
    void (*run)(void *);
    void *argument;
};

struct aps_world {
    struct aps_world *older;
    const char *type;
    size_t size;
    void *memory;
};

static void push_cleanup(struct aps_cleanup **newest, void (*run)(void *), void *argument)
{
    struct aps_cleanup *cleanup = aps_port_allocate(sizeof *cleanup, _Alignof(struct aps_cleanup));
    aps_port_lock();
    *cleanup = (struct aps_cleanup){*newest, run, argument};
    *newest = cleanup;
    aps_port_unlock();
}

void aps_defer(aps_step *step, void (*cleanup)(void *), void *argument)
{
    push_cleanup(&step->cleanups, cleanup, argument);
}

bool aps_has_cleanups(const aps_step *step)
{
    return step->cleanups || step->destructors;
}

void aps_run_next_cleanup(aps_step *step)
{
    aps_port_lock();
    struct aps_cleanup **newest = step->cleanups ? &step->cleanups : &step->destructors;
    const struct aps_cleanup *cleanup = *newest;
    *newest = cleanup->older;
    aps_port_unlock();
    cleanup->run(cleanup->argument);
}

static void *find_world(const aps_step *step, const char *type, size_t size)
{
    for (const struct aps_world *world = step->worlds; world; world = world->older)
        if (world->size == size && __builtin_strcmp(world->type, type) == 0)
            return world->memory;
    return NULL;
}

void *aps_object_world_(aps_step *step, const char *type, size_t size, size_t alignment,
                        const char *file, int line, void (*construct)(void *),
                        void (*destroy)(void *))
{
    aps_port_lock();
    void *memory = find_world(step, type, size);
    if (!memory) {
        /* The host stops the run if it knows the type with another size. */
        aps_port_ask(
            &(struct aps_request){APS_TELL_WORLD, type, file, .row = (size_t)line, .size = size});
        struct aps_world *world = aps_port_allocate(sizeof *world, _Alignof(struct aps_world));
        memory = aps_port_allocate(size, alignment);
        if (construct)
            construct(memory);
        if (destroy)
            push_cleanup(&step->destructors, destroy, memory);
        *world = (struct aps_world){step->worlds, type, size, memory};
        step->worlds = world;
    }
    aps_port_unlock();
    return memory;
}

void *aps_world_(aps_step *step, const char *type, size_t size, size_t alignment, const char *file,
                 int line)
{
    return aps_object_world_(step, type, size, alignment, file, line, NULL, NULL);
}
