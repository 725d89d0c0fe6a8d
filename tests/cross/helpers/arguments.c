/* Prints each of its arguments on a line, in UTF-8. */
#include <stdio.h>
#include <windows.h>

int main(void)
{
    int count;
    wchar_t **words = CommandLineToArgvW(GetCommandLineW(), &count);
    for (int i = 1; i < count; i++) {
        char word[1024];
        WideCharToMultiByte(CP_UTF8, 0, words[i], -1, word, sizeof word, NULL, NULL);
        puts(word);
    }
    return 0;
}
