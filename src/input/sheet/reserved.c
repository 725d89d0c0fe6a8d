/* Errors are known by their form, since each release of a spreadsheet adds more. Booleans have no
 * form, so they are listed: those of Excel's languages, and of LibreOffice's locales. */
#include "input/sheet/reserved.h"

#include <stdlib.h>

enum { FIRST_ERROR_CODE = 501, LAST_ERROR_CODE = 549 }; /* LibreOffice has used them up to 541 */

static const char booleans[] =
    /* clang-format off */
    "|WAHR|FALSCH|WAAR|ONWAAR|VALS|WOUER|WAAHR|WAOR|WIER|NET WIER|FALSK|FALSKT|SANT|SANN|USANN|"
    "SONN|ÓSONN|RÉTT|RANGT|TOSI|EPÄTOSI|TÕENE|VÄÄR|TÕTÕ|VÕLSŚ|IGAZ|HAMIS|VRAI|FAUX|VRAIY|FÅS|"
    "VERDADERO|VERDADEIRO|VERO|FALSO|BRAERO|VERITAT|VERTAT|VERAI|FALS|FAUS|FALSA|FALZ|FAUZ|FÄSO|"
    "FARSU|VÊR|VEIRA|VERUM|FALSUM|ADEVĂRAT|BERDAT|NO BERDAT|EGIAZKOA|FALTSUA|GWIR|FÍOR|FÌOR|BREUG|"
    "PRAWDA|PROWDA|FAŁSZ|PRAVDA|NEPRAVDA|TOČNO|NETOČNO|TAČNO|NETAČNO|TACNO|NETACNO|WĚRNO|NJEWĚRNO|"
    "PRAWJE|WOPAK|TEISINGAI|NETEISINGAI|PATIESS|APLAMS|PATĪSS|OPLOMS|DOĞRU|YANLIŞ|DÜZ|DOGRY|"
    "ÝALŇYŞ|HAQIQIY|SOXTA|ŞAŞ|BENAR|SALAH|LERES|LEPAT|TUOD|PALSO|PUDNO|UBBAW|ĐÚNG|SAI|GIAMAN|"
    "KWELI|SIKWELI|DAABI|NKALON|GASKIYA|KARYA|KITUUFU|SSI KITUUFU|QINISO|MAMALA|CHOONA|CHABODZA|"
    "NIBYO|SIBYO|NTIYISO|VUNWA|NGOHO|A SI NGOHO|YINYANISO|ASIYONYANISO|EQQORTOQ|EQQUNNGITSOQ|"
    "MPYA|GUA'U|HEWA|JITFA|TEIGHA|MPENZÁ TƐ́|ZĨRI|NGUNTI|WÄTÄKÄ|"
    "ИСТИНА|ЛОЖЬ|ІСТИНА|БРЕХНЯ|ХИБНІСТЬ|ПРАВДА|НЕПРАВДА|САПРАЎДНА|НЕСАПРАЎДНА|ВЯРНО|НЕВЯРНО|"
    "ТОЧНО|НЕТОЧНО|ТАЧНО|НЕТАЧНО|АҚИҚАТ|ЖАЛҒАН|ЧЫНДЫК|ЖАЛГАН|ЧЫН|ЯЛГАН|ҮНЭН|ХУДАЛ|ҲАҚҚОНӢ|"
    "ҚАЛБАКӢ|СУЯ|АВИДЕ|ЛО́ЖНѠ|ΣΩΣΤΌ|ΛΆΘΟΣ|ΣΩΣΤΟ|ΛΑΘΟΣ|ΑΛΗΘΕΣ|ΨΕΥΔΕΣ|ΑΛΗΘΗΣ|ΨΕΥΔΗΣ|ՃՇՄԱՐԻՏ|ԿԵՂԾ|"
    "ჭეშმარიტი|მცდარი|ᲭᲔᲨᲛᲐᲠᲘᲢᲘ|ᲛᲪᲓᲐᲠᲘ|真|假|참|거짓|จริง|เท็จ|"
    "ແມ່ນແລ້ວ|"
    "ບໍ່ແມ່ນ|ត្រូវ|ខុស|မှန်|မှား|"
    "सही|गलत|ठीक|बेठीक|সত্য|মিথ্যা|ખરું|ખોટું|ਸਹੀ|ਗਲਤ|ସତ|ମିଛ|ಸಹೀ|ಗಲತ್|അതെ|അല്ല|ஸரி|தப்ப|నిజము|"
    "అపాదము|ཨིན་|མེན་|አውነት|ሔሰት|ሓቂ|ሓሶት|"
    "صح|خطأ|صحيح|خاطئ|درست|نادرست|راست|يالغان|غلط|אמת|פֿאַלש|";
/* clang-format on */

/* These are everyday words or names too. Most of their countries save tables with semicolons. */
static const char booleans_with_semicolons[] = "|SAND|VERA|RAST|EXACTE|FO|AO|ALA|DISO|SOBA|BEEN|";

/* The errors for "not available" that have neither a slash nor a closing mark. */
static const char bare_errors[] =
    "|#NV|#ND|#YOK|#HIÁNYZIK|#NENÍ_K_DISPOZICI|#NEDOSTUPNÝ|#GETTING_DATA|#FMT|";

static bool is_listed(const char *list, rt_str word)
{
    for (const char *at = list + 1; *at; at += strcspn(at, "|") + 1)
        if (rt_str_equal((rt_str){at, strcspn(at, "|")}, word))
            return true;
    return false;
}

static bool is_capital_or_foreign(char byte)
{
    return (byte >= 'A' && byte <= 'Z') || (unsigned char)byte >= 0x80;
}

/* Err:502, Fehler:502, Err :502 */
static bool is_numbered_error(rt_str text)
{
    const char *colon = text.at + strcspn(text.at, ":0123456789");
    if (!is_capital_or_foreign(text.at[0]) || *colon != ':')
        return false;
    char *end;
    long code = strtol(colon + 1, &end, 10);
    return !*end && end == colon + strlen(":502") && code >= FIRST_ERROR_CODE &&
           code <= LAST_ERROR_CODE;
}

/* #N/A and #Н/Д, but not #AIR/SEA. */
static bool is_two_initials(rt_str name)
{
    size_t characters = 0;
    for (size_t i = 0; i < name.len; i++)
        characters += !rt_utf8_is_tail(name.at[i]);
    return characters == strlen("N/A") && strchr(name.at, '/');
}

bool rt_is_spreadsheet_error(rt_str text)
{
    if (text.at[0] != '#')
        return is_numbered_error(text);
    rt_str name = {text.at + 1, text.len - 1};
    if (!is_capital_or_foreign(name.at[0]) || strpbrk(name.at, "abcdefghijklmnopqrstuvwxyz"))
        return false;
    return strchr("!?", name.at[name.len - 1]) || is_two_initials(name) ||
           is_listed(bare_errors, text);
}

bool rt_is_foreign_boolean(rt_str text, char separator)
{
    return is_capital_or_foreign(text.at[0]) &&
           (is_listed(booleans, text) ||
            (separator == ';' && is_listed(booleans_with_semicolons, text)));
}
