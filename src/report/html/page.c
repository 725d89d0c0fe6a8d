/* The page around its sections. Its policy lets it load nothing. */
#include "report/html/page.h"

#include "core/assets.h"
#include "wording/escape.h"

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
        else if (kind == 't')
            rt_page_text(page, rt_str_of(va_arg(arguments, const char *)), NULL);
        else if (kind == 'T')
            rt_page_text(page, va_arg(arguments, rt_str), NULL);
        else if (kind == 'd')
            rt_buf_puts(page->out, rt_thousands(page->arena, va_arg(arguments, int64_t)));
        else if (kind == 'f')
            rt_buf_printf(page->out, "%.1f", va_arg(arguments, double));
        else
            rt_buf_putc(page->out, *at);
    }
    va_end(arguments);
}

static void write_asset(rt_page *page, const char *path)
{
    rt_buf_add(page->out, rt_asset_next(path, NULL)->text);
}

static void write_style(rt_page *page, const char *path)
{
    rt_page_put(page, "<style>\n");
    write_asset(page, path);
    rt_page_put(page, "</style>\n");
}

void rt_page_begin(rt_page *page, const char *command)
{
    rt_page_put(page,
                "<!doctype html>\n<html lang=en><meta charset=utf-8><meta name=viewport "
                "content='width=device-width,initial-scale=1'>\n"
                "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src "
                "'unsafe-inline'; script-src 'nonce-filter'\">\n"
                "<title>ruletrace %s</title>\n",
                command);
    write_style(page, "src/report/html/assets/style.css");
    rt_page_put(page,
                "<header><h1>ruletrace <span>%s</span></h1><form hidden><input "
                "type=search id=words placeholder=Filter aria-label=Filter>"
                "<label><input type=checkbox id=failures> only failures and "
                "changes</label></form></header>\n<main>\n",
                command);
}

void rt_page_end(rt_page *page)
{
    rt_page_put(page, "<p id=nothing hidden>Nothing matches the filter.</p></main>\n");
    if (page->has_games)
        write_style(page, "src/report/html/assets/game.css");
    if (page->has_plots)
        write_style(page, "src/report/html/assets/plot.css");
    rt_page_put(page, "<script nonce=filter>\n");
    write_asset(page, "src/report/html/assets/elements.js");
    write_asset(page, "src/report/html/assets/filter.js");
    if (page->has_games) {
        write_asset(page, "src/report/html/assets/position.js");
        write_asset(page, "src/report/html/assets/game.js");
    }
    if (page->has_plots)
        write_asset(page, "src/report/html/assets/plot.js");
    rt_page_put(page, "</script>\n");
}
