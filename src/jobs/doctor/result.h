/* The result of `doctor`. */
#ifndef RT_JOBS_DOCTOR_RESULT_H
#define RT_JOBS_DOCTOR_RESULT_H

#include "engine/protocol.h"
#include "jobs/result.h"

typedef enum { RT_CHECK_UNTESTED, RT_CHECK_PASSED, RT_CHECK_FAILED } rt_doctor_status;

/* How one doctor check came out. */
typedef struct {
    const char *name;
    rt_doctor_status status;
    const char *message;
    bool has_advice; /* it failed */
    const char *advice;
    rt_str log;
} rt_doctor_finding;

typedef struct {
    const char *label;
    const rt_greeting *greeting;
    bool ok;
    RT_ARRAY(rt_doctor_finding) checks;
} rt_doctor_engine;

typedef struct {
    rt_result head;
    RT_ARRAY(rt_doctor_engine) engines;
} rt_doctor_result;

extern const rt_schema rt_doctor_result_schema;

#endif
