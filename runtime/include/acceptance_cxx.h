/* What <acceptance.h> adds in C++. Nothing here is for direct use. */
#ifndef APS_ACCEPTANCE_CXX_H
#define APS_ACCEPTANCE_CXX_H

#include <exception>
#include <new>
#include <type_traits>

template <typename World> inline void aps_construct_(void *memory)
{
    ::new (memory) World();
}

template <typename World> inline void aps_destroy_(void *memory)
{
    static_cast<World *>(memory)->~World();
}

template <typename World>
inline World *aps_world_of_(aps_step *step, const char *spelling, const char *file, int line)
{
    static_assert(std::is_default_constructible<World>::value,
                  "a world's type must be default-constructible");
    return static_cast<World *>(aps_object_world_(step, spelling, sizeof(World), alignof(World),
                                                  file, line, aps_construct_<World>,
                                                  aps_destroy_<World>));
}

#if defined __cpp_exceptions && !defined APS_DEVICE
/*
 * The runtime is C. Any C++ file lends it these two functions, with which it catches exceptions,
 * and leaves a handler by throwing one, so that destructors run.
 */
extern "C" {
void aps_use_exceptions_(void (*guard)(void (*)(void *), void *), void (*unwind)(void));
void aps_note_exception_(const char *what);
void aps_abandon_handler_(void) __attribute__((__noreturn__));
}

struct aps_unwinding_ {
};

/* Where no exception may pass, as in a destructor, the handler is left by longjmp() after all. */
inline void aps_unwind_()
{
    std::set_terminate(aps_abandon_handler_);
    throw aps_unwinding_();
}

inline void aps_guard_(void (*call)(void *), void *argument)
{
    std::terminate_handler before = std::get_terminate();
    try {
        call(argument);
    } catch (const aps_unwinding_ &) {
        std::set_terminate(before);
    } catch (const std::exception &exception) {
        aps_note_exception_(exception.what());
    } catch (const char *text) {
        aps_note_exception_(text);
    } catch (...) {
        aps_note_exception_(nullptr);
    }
}

__attribute__((__constructor__)) static void aps_register_exceptions_()
{
    aps_use_exceptions_(aps_guard_, aps_unwind_);
}
#endif

#endif
