/*
 * A C++ function's name with its classes and namespaces, from the compiler's __PRETTY_FUNCTION__.
 */
#ifndef WAKE_FORMAT_FULL_FUNC_H
#define WAKE_FORMAT_FULL_FUNC_H

enum { WAKE_FULL_FUNC_MAX = 256 };

/*
 * Returns `name`, as "net::Port::open"; or NULL if `func` is in no scope, or the name does not fit.
 * It leaves out template arguments, so that all instances of a template stay one site, and scopes
 * that have no name. It always ends in `func`.
 */
const char *wake_full_func_of(const char *signature, const char *func,
                              char name[WAKE_FULL_FUNC_MAX]);

#endif
