/* The tracer's side of the queries in query.h. */
#pragma once

#include "tracer/view/call.h"

CallHandler handle_query;
