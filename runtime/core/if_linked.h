/* Declares a function of another library, whose address is NULL unless the program links it. */
#ifndef APS_RUNTIME_CORE_IF_LINKED_H
#define APS_RUNTIME_CORE_IF_LINKED_H

#ifdef __APPLE__
/* Apple's linker must also be told that it may be missing from every library. */
#define APS_IF_LINKED(declaration, symbol) \
    __asm__(".desc _" symbol ", 0x40");    \
    extern declaration __asm__("_" symbol) __attribute__((weak_import))
#else
// NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration cannot stand in parentheses
#define APS_IF_LINKED(declaration, symbol) extern declaration __asm__(symbol) __attribute__((weak))
#endif

#endif
