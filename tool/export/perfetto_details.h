/* The arguments of an event in Perfetto, written so that its importer keeps each value. */
#ifndef WAKE_TOOL_EXPORT_PERFETTO_DETAILS_H
#define WAKE_TOOL_EXPORT_PERFETTO_DETAILS_H

#include "tool/model/event.h"

/* Appends the member "args", and closes the event. */
void perfetto_add_details(struct wake_buffer *out, const struct event *event);

#endif
