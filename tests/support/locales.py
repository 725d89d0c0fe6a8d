"""A locale that writes 1,5 for 1.5, built on the spot so that no test depends on an installed one.
"""

import subprocess


def comma_locale(work):
    """Returns the environment variables that select it."""
    characters = "".join(f"<U{code:04X}> \\x{code:02x}\n" for code in range(128))
    charmap = work.write("locale/ascii",
                         f"<code_set_name> ASCII\nCHARMAP\n{characters}END CHARMAP\n")
    source = work.write("locale/source", """
        LC_NUMERIC
        decimal_point ","
        thousands_sep "."
        grouping 3
        END LC_NUMERIC
    """)
    # It warns of the categories that are left out, and so does not exit with 0.
    subprocess.run(["localedef", "-c", "-f", charmap, "-i", source, work.folder / "locale/comma"],
                   capture_output=True)
    assert (work.folder / "locale/comma/LC_NUMERIC").exists()
    return {"LOCPATH": str(work.folder / "locale"), "LC_ALL": "", "LANG": "C",
            "LC_NUMERIC": "comma"}
