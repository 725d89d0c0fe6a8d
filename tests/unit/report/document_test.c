/* Findings with several places, and notices, in every format. */
#include "unit.h"

#include "report/formats.h"

static const rt_result result = {.command = "diff"};

static void add_finding(rt_doc *doc, rt_finding_kind kind, const char *name, int64_t places)
{
    rt_block *section = rt_doc_line(doc->body, RT_BOLD, "%s", name);
    rt_doc_line(section, RT_PLAIN, "why %s", name);
    rt_doc_finding(section, (rt_finding){.kind = kind, .name = rt_str_of(name)});
    for (int64_t line = 1; line <= places; line++)
        rt_doc_place(section, (rt_place){"nowhere.c", line, 2, false});
}

static rt_doc *new_document(rt_medium medium)
{
    rt_doc *doc = rt_doc_new(&arena, &result, medium);
    doc->title = "Differences";
    rt_doc_conclude(doc, "DIFFERENT", "1 differs");
    return doc;
}

static const char *written(void (*write)(rt_buf *, const rt_doc *), const rt_doc *doc)
{
    rt_buf out = {0};
    write(&out, doc);
    return rt_buf_finish(&out, &arena).at;
}

TEST(each_place_has_an_annotation)
{
    rt_doc *doc = new_document(RT_CI);
    add_finding(doc, RT_FINDING_FAILED, "hp", 2);
    add_finding(doc, RT_FINDING_NOTICE, "unrun", 1);
    add_finding(doc, RT_FINDING_NOTICE, "placeless", 0);
    assert_string_equal(written(rt_write_annotations, doc),
                        "::error file=nowhere.c,line=1,endLine=2,title=hp::why hp\n"
                        "::notice file=nowhere.c,line=1,endLine=2,title=unrun::why unrun\n"
                        "::error file=nowhere.c,line=2,title=hp::why hp\n");
}

TEST(many_places_crowd_out_no_failure)
{
    rt_doc *doc = new_document(RT_CI);
    add_finding(doc, RT_FINDING_FAILED, "first", 30);
    add_finding(doc, RT_FINDING_FAILED, "second", 1);
    add_finding(doc, RT_FINDING_NOTICE, "unrun", 11);
    const char *text = written(rt_write_annotations, doc);
    assert_contains(text, "title=second::");
    assert_contains(text, "line=9,title=first::");
    assert_null(strstr(text, "line=10,title=first::"));
    assert_contains(text, "10 of 31 places of failures have");
    assert_contains(text, "10 of 11 notices have");
}

TEST(a_notice_is_shown_and_is_no_test)
{
    rt_doc *doc = new_document(RT_CI);
    add_finding(doc, RT_FINDING_PASSED, "agree", 0);
    add_finding(doc, RT_FINDING_NOTICE, "unrun", 1);
    const char *junit = written(rt_write_junit, doc), *html = written(rt_write_html, doc);
    assert_contains(junit, "name=\"ruletrace\" tests=\"1\" failures=\"0\"");
    assert_contains(junit, "<system-out>unrun\n  why unrun\n</system-out>");
    assert_contains(written(rt_write_markdown, doc), "unrun\n  why unrun\n</pre>");
    assert_contains(html, "<article class='item'><h3><b>unrun</b></h3><p>why unrun</p>");
}

TEST(a_long_list_crowds_no_warning_out_of_markdown)
{
    rt_doc *doc = new_document(RT_CI);
    for (int i = 0; i < 5000; i++)
        rt_doc_line(doc->remarks, RT_FAINT, "declared, and seen: number %d", i);
    rt_doc_line(doc->remarks, RT_WARN, "cut short");
    add_finding(doc, RT_FINDING_FAILED, "hp", 1);
    const char *text = written(rt_write_markdown, doc);
    assert_contains(text, "\ncut short\n");
    assert_contains(text, "why hp");
    assert_contains(text, " more, which the job's log");
    assert_true(strlen(text) < 65536);
}

RUN_TESTS(CASE(each_place_has_an_annotation), CASE(many_places_crowd_out_no_failure),
          CASE(a_notice_is_shown_and_is_no_test),
          CASE(a_long_list_crowds_no_warning_out_of_markdown))
