/* The page around its sections. Its policy lets it load nothing. */
#include "report/html.h"

#include "core/assets.h"
#include "input/yaml.h"
#include "report/markup.h"

enum { VALUE_BYTES = 2000 };

void rt_page_put(rt_page *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    for (const char *at = format; *at; at++) {
        char kind = (char)(*at == '%' ? *++at : '\0');
        if (kind == 's')
            rt_markup_text(page->out, rt_str_of(va_arg(arguments, const char *)));
        else if (kind == 'S')
            rt_markup_text(page->out, va_arg(arguments, rt_str));
        else if (kind == 'v')
            rt_markup_text(page->out,
                           rt_str_of(rt_yaml_brief(page->arena, va_arg(arguments, const rt_value *),
                                                   VALUE_BYTES)));
        else if (kind == 'd')
            rt_buf_puts(page->out, rt_thousands(page->arena, va_arg(arguments, int64_t)));
        else if (kind == 'f')
            rt_buf_printf(page->out, "%.1f", va_arg(arguments, double));
        else
            rt_buf_putc(page->out, *at);
    }
    va_end(arguments);
}

void rt_page_bar(rt_page *page, const char *side, double share, rt_str label)
{
    rt_page_put(page,
                "<span class='bar %s'><span class=track><i "
                "style='width:%f%%'></i></span><span>%S</span></span>",
                side, 100 * share, label);
}

void rt_page_verdict(rt_page *page, const rt_value *result)
{
    bool ok = rt_get_bool(result, "ok");
    rt_str verdict = rt_get_str(result, "verdict"); /* of a bisect */
    rt_page_put(page, "<span class='badge %s'>%s</span> ", ok ? "passed" : "failed",
                ok                                    ? "ok"
                : rt_length(rt_get(result, "groups")) ? "different"
                : rt_str_is(verdict, "ends-agree")    ? "no change"
                : verdict.len                         ? "inconclusive"
                                                      : "failed");
}

void rt_page_problems(rt_page *page, const rt_value *result)
{
    RT_EACH (problem, rt_get(result, "problems"))
        rt_page_put(page, "<pre class='item bad problem'>%S\n%S</pre>\n",
                    rt_get_str(problem, "message"), rt_get_str(problem, "log"));
}

static void write_runs(rt_page *page, const rt_value *runs)
{
    if (rt_length(runs) == 0)
        return;
    rt_page_put(page,
                "<section><h2>Runs</h2><div class=scroll><table><thead><tr><th>name<th>status<th "
                "class=number>traces<th>digest<th>created<th>engine<tbody>\n");
    RT_EACH (run, runs)
        rt_page_put(page,
                    "<tr class=item><th>%S<td>%S<td "
                    "class=number>%d<td><code>%S</code><td>%S<td><code>%S</code>\n",
                    rt_get_str(run, "name"), rt_get_str(run, "status"), rt_get_int(run, "traces"),
                    rt_get_str(run, "digest"), rt_get_str(run, "created"),
                    rt_get_str(run, "engine"));
    rt_page_put(page, "</table></div></section>\n");
}

static void write_asset(rt_page *page, const char *path)
{
    rt_buf_add(page->out, rt_asset_next(path, NULL)->text);
}

void rt_report_html(rt_buf *out, const rt_value *result, rt_arena *arena)
{
    rt_page page = {out, arena};
    rt_doc alone = rt_doc_new_list(arena), checks = rt_doc_new_list(arena);
    rt_doc_value(alone, NULL, result);
    const rt_value *results = rt_get(result, "results") ? rt_get(result, "results") : alone.value;

    rt_page_put(&page,
                "<!doctype html>\n<html lang=en><meta charset=utf-8><meta name=viewport "
                "content='width=device-width,initial-scale=1'>\n"
                "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src "
                "'unsafe-inline'; script-src 'nonce-filter'\">\n"
                "<title>ruletrace %S</title>\n<style>\n",
                rt_get_str(result, "command"));
    write_asset(&page, "src/report/page/style.css");
    rt_page_put(&page,
                "</style>\n<header><h1>ruletrace <span>%S</span></h1><form hidden><input "
                "type=search id=words placeholder=Filter aria-label=Filter>"
                "<label><input type=checkbox id=failures> only failures and "
                "changes</label></form></header>\n<main>\n",
                rt_get_str(result, "command"));
    for (size_t i = rt_length(results); i-- > 0;) { /* the newest of each command first */
        const rt_value *one = results->items[i];
        if (rt_str_is(rt_get_str(one, "command"), "bisect"))
            rt_page_bisect(&page, one);
        else if (!rt_get(one, "cases"))
            rt_page_diff(&page, one);
    }
    RT_EACH (one, results)
        if (rt_get(one, "cases"))
            rt_doc_value(checks, NULL, one);
    rt_page_checks(&page, checks.value);
    write_runs(&page, rt_get(result, "runs"));
    rt_page_put(
        &page,
        "<p id=nothing hidden>Nothing matches the filter.</p></main>\n<script nonce=filter>\n");
    write_asset(&page, "src/report/page/filter.js");
    rt_page_put(&page, "</script>\n");
}
