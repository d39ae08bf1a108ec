libcudaprobe_la_SOURCES += \
    %D%/events.h \
    %D%/private_view.c %D%/private_view.h \
    %D%/stops.c %D%/stops.h \
    %D%/tasks.c %D%/tasks.h \
    %D%/tracee.c %D%/tracee.h \
    %D%/tracer.c %D%/tracer.h \
    %D%/tracer_process.c %D%/tracer_process.h \
    %D%/view/call.c %D%/view/call.h \
    %D%/view/calls.c %D%/view/calls.h \
    %D%/view/changes.c %D%/view/changes.h \
    %D%/view/executing.c %D%/view/executing.h \
    %D%/view/filter.c %D%/view/filter.h \
    %D%/view/notifications.c %D%/view/notifications.h \
    %D%/view/overlay.c %D%/view/overlay.h \
    %D%/view/provenance.c %D%/view/provenance.h \
    %D%/view/query.h \
    %D%/view/query_handler.c %D%/view/query_handler.h \
    %D%/view/reading.c %D%/view/reading.h \
    %D%/view/recording.c %D%/view/recording.h \
    %D%/view/saved.c %D%/view/saved.h \
    %D%/view/watch.c %D%/view/watch.h \
    %D%/view/writing.c %D%/view/writing.h
