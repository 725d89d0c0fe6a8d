/* The result of `doctor`, as JSON. */
#include "jobs/doctor/result.h"

static const char *const health_names[] = {"untested", "passed", "failed"};

RT_ENUM_SCHEMA(rt_doctor_status, health_names);

RT_STRUCT_SCHEMA(rt_doctor_finding,
    {RT_FIELD(rt_doctor_finding, name), .key = "check"},
    {RT_FIELD_OF(rt_doctor_finding, status, rt_doctor_status)},
    {RT_FIELD(rt_doctor_finding, message)},
    {RT_FIELD(rt_doctor_finding, advice), RT_ONLY_IF(rt_doctor_finding, has_advice)},
    {RT_FIELD(rt_doctor_finding, log), RT_ONLY_IF(rt_doctor_finding, has_advice)});

RT_STRUCT_SCHEMA(rt_doctor_engine,
    {RT_FIELD(rt_doctor_engine, label), .key = "engine"},
    {RT_POINTER_TO(rt_doctor_engine, greeting, rt_greeting)},
    {RT_FIELD(rt_doctor_engine, ok)},
    {RT_ARRAY_OF(rt_doctor_engine, checks, rt_doctor_finding)});

RT_STRUCT_SCHEMA(rt_doctor_result,
    RT_RESULT_HEAD(rt_doctor_result),
    {RT_ARRAY_OF(rt_doctor_result, engines, rt_doctor_engine)});
