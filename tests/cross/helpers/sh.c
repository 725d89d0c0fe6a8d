/* Stands in for the sh.exe of Git for Windows. It has the sh of Linux run the script, with each
 * drive's folder in place of its letter. Wine gives no handle to such a process, so files carry the
 * results. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

static void export(FILE *script, const wchar_t *name)
{
    static char value[1 << 16];
    if (!_wgetenv(name))
        return;
    WideCharToMultiByte(CP_UTF8, 0, _wgetenv(name), -1, value, sizeof value, NULL, NULL);
    int drive = value[0] && value[1] == ':' ? value[0] : 0;
    fprintf(script, "export %ls=%s'", name, drive == 'C' ? "$WINEPREFIX/drive_c" : "");
    for (const char *at = value + (drive ? 2 : 0); *at; at++)
        fprintf(script, *at == '\'' ? "'\\'%c" : "%c", *at);
    fputs("'\n", script);
}

static FILE *open_file(const char *stem, const char *ending, const char *mode)
{
    char path[512];
    snprintf(path, sizeof path, "Z:%s.%s", stem, ending);
    return fopen(path, mode);
}

static void pass_on(FILE *from, DWORD stream)
{
    char bytes[4096];
    DWORD written;
    for (size_t len; (len = fread(bytes, 1, sizeof bytes, from));)
        WriteFile(GetStdHandle(stream), bytes, (DWORD)len, &written, NULL);
}

int main(void)
{
    static const wchar_t *const names[] = {L"RULETRACE_SCRIPT", L"A",          L"B",   L"GIT_DIR",
                                           L"GIT_WORK_TREE",    L"GIT_FOLDER", L"TOP", L"FOLDER",
                                           L"COMMIT",           L"CLEAN"};
    char stem[256], line[1024];
    snprintf(stem, sizeof stem, "%s/%lu-%lu", getenv("RELAY"), GetCurrentProcessId(),
             GetTickCount());
    FILE *script = open_file(stem, "sh", "wb"), *status;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        export(script, names[i]);
    fputs("PATH=/usr/local/bin:/usr/bin:/bin sh -c \"$RULETRACE_SCRIPT\" </dev/null >$0.out "
          "2>$0.err\n"
          "echo $? >$0.part && mv $0.part $0.status\n",
          script);
    fclose(script);

    snprintf(line, sizeof line, "sh %s.sh", stem);
    PROCESS_INFORMATION started;
    if (!CreateProcessA("Z:\\bin\\sh", line, NULL, NULL, FALSE, 0, NULL, NULL,
                        &(STARTUPINFOA){.cb = sizeof(STARTUPINFOA)}, &started))
        return 127;
    while (!(status = open_file(stem, "sh.status", "rb")))
        Sleep(5);
    pass_on(open_file(stem, "sh.out", "rb"), STD_OUTPUT_HANDLE);
    pass_on(open_file(stem, "sh.err", "rb"), STD_ERROR_HANDLE);
    return fgets(line, sizeof line, status) ? (int)strtol(line, NULL, 10) : 127;
}
