/* Why a call failed. A function that can fail returns false or NULL, and fills the caller's error
 * with the place and the cause. An engine's wrong answer or crash is a result, not an error. */
#ifndef RT_CORE_ERROR_H
#define RT_CORE_ERROR_H

#include "core/limits.h"
#include "core/text.h"

/* Marks a function that can fail, so that the compiler objects when its result is dropped. */
#ifdef __GNUC__
#define RT_MUST_USE __attribute__((warn_unused_result))
#else
#define RT_MUST_USE
#endif

typedef enum {
    RT_ERROR_INPUT,       /* bad usage, or a bad file or store: nothing could be judged */
    RT_ERROR_SYSTEM,      /* our own failure, such as a full disk */
    RT_ERROR_NO_GREETING, /* an engine did not start */
    RT_ERROR_UNFIT,       /* an engine lacks the rule, edition or dice that the work needs */
    RT_ERROR_ENGINE,      /* an engine misbehaved so badly that the work stopped */
} rt_error_kind;

typedef struct {
    rt_error_kind kind;
    char text[2048];
    char log[RT_MAX_LOG_BYTES]; /* the end of an engine's or a build's output, to show below */
    size_t log_len;
} rt_error;

/* These return false, so that a caller can fail in one statement. */
bool rt_error_set(rt_error *err, rt_error_kind kind, const char *format, ...) RT_PRINTF(3, 4);
#define rt_bad_input(err, ...) (rt_error_set(err, RT_ERROR_INPUT, __VA_ARGS__), false)
#define rt_unfit_engine(err, ...) (rt_error_set(err, RT_ERROR_UNFIT, __VA_ARGS__), false)

/* Puts more before the text that is there. */
bool rt_error_prefix(rt_error *err, const char *format, ...) RT_PRINTF(2, 3);
bool rt_error_attach_log(rt_error *err, rt_str log);

#endif
