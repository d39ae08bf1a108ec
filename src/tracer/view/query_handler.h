/* Answers the queries of query.h, in the tracer process. */
#pragma once

#include "tracer/view/call.h"

CallHandler handle_query;
