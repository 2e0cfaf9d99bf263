/* What the loader knows about this program and its shared objects. */
#ifndef WAKE_OS_LOADED_OBJECTS_H
#define WAKE_OS_LOADED_OBJECTS_H

#include <stdbool.h>
#include <stdint.h>

/* Gathered before the runtime's lock is taken, since constructors hold the loader's lock first. */
struct wake_loaded_objects {
    const char *object;      /* the path of the object asked about; "" for the program itself */
    uint64_t read_only_size; /* of all loaded objects: a bound on their site descriptions */
    const uint8_t *build_id; /* of the program */
    uint32_t build_id_length;
    bool may_have_other_copy; /* of this library, now or unloaded */
    bool may_unload;          /* this copy of the library is part of a plugin */
    bool may_daemonize;       /* false if the program imports neither setsid nor daemon */
    bool changes_root;        /* the program imports chroot or pivot_root */
    bool is_exiting;          /* known only on Windows, as is the next */
    char *data, *data_end;    /* the initialised variables of the object asked about */
};

/* `address` lies in the object to be named; it may be NULL. */
void wake_list_loaded_objects(struct wake_loaded_objects *loaded, const void *address);

#endif
