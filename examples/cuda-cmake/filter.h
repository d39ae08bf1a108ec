#pragma once

int filter_taps(void);
/* Plans the transform of one block. Returns 0 on success. */
int filter_prepare(void);
