/* Has cmd.exe run the variable LINE, as if it had been typed. */
#include <stdlib.h>

int main(void)
{
    return _wsystem(_wgetenv(L"LINE"));
}
