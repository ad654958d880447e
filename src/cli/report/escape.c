#include "cli/report/escape.h"

#include <ctype.h>
#include <string.h>

static bool is_control(unsigned char byte)
{
    return byte < 0x20 || byte == 0x7f;
}

const char *ss_printable(const char *text, ss_arena *arena)
{
    char *printable = SS_NEW(arena, char, 4 * strlen(text) + 1), *end = printable;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        bool upper_control = at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0; /* U+0080 to U+009F */
        at += upper_control;
        if (upper_control || is_control(*at))
            end += snprintf(end, sizeof "\\xNN", "\\x%02x", *at);
        else
            *end++ = (char)*at;
    }
    return printable;
}

void ss_put_csv(const char *text, FILE *out)
{
    /* A spreadsheet may be set to split at semicolons or tabs too. */
    bool quoted = strpbrk(text, ",;\t\"\r\n");
    char first = text[strspn(text, " \t\r\n")];
    if (quoted)
        putc_unlocked('"', out);
    if (first && strchr("=+-@", first))
        putc_unlocked('\'', out);
    for (; *text; text++) {
        if (*text == '"')
            putc_unlocked('"', out);
        putc_unlocked(*text, out);
    }
    if (quoted)
        putc_unlocked('"', out);
}

void ss_put_json(const char *text, FILE *out)
{
    putc_unlocked('"', out);
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            putc_unlocked('\\', out);
        if (is_control(*text))
            fprintf(out, "\\u%04x", *text);
        else
            putc_unlocked(*text, out);
    }
    putc_unlocked('"', out);
}

const char *ss_shell_word(const char *text, ss_arena *arena)
{
    const char *rest = text;
    while (isalnum((unsigned char)*rest) || (*rest && strchr("_-+=.,/:@", *rest)))
        rest++;
    if (*text && !*rest)
        return text;
    char *word = SS_NEW(arena, char, 4 * strlen(text) + 3), *end = word;
    *end++ = '\'';
    for (; *text; text++)
        if (*text == '\'')
            end = stpcpy(end, "'\\''");
        else
            *end++ = *text;
    *end = '\'';
    return word;
}

/* Braces keep `[` and `*` from being read as part of the `\\` that ends the row before. */
static const char *const latex_spelling[128] = {
    ['\\'] = "\\textbackslash{}",
    ['^'] = "\\textasciicircum{}",
    ['~'] = "\\textasciitilde{}",
    ['<'] = "\\textless{}",
    ['>'] = "\\textgreater{}",
    ['|'] = "\\textbar{}",
    ['"'] = "\\texttt{\\char34}",
    ['`'] = "{`}",
    ['['] = "{[}",
    ['*'] = "{*}",
};

/* Characters that pdflatex sets as they are, with no package loaded. */
static const char latex_letters[] =
    "¡£§©®°¿ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿ"
    "ĀāĂăĆćĈĉĊċČčĎďĒēĔĕĖėĚěĜĝĞğĠġĢģĤĥĨĩĪīĬĭİıĴĵĶķĹĺĻļĽľŁłŃńŅņŇňŌōŎŏŐőŒœŔŕŖŗŘřŚśŜŝŞşŠš"
    "ŢţŤťŨũŪūŬŭŮůŰűŴŵŶŷŸŹźŻżŽžȘșȚț\u00a0–—‘’“”†‡•…€™";

/* Those that it has only in math mode, each followed by its spelling there and a blank. */
static const char latex_symbols[] =
    "α\\alpha β\\beta γ\\gamma δ\\delta ε\\varepsilon ϵ\\epsilon ζ\\zeta η\\eta θ\\theta "
    "ϑ\\vartheta ι\\iota κ\\kappa λ\\lambda μ\\mu µ\\mu ν\\nu ξ\\xi οo π\\pi ρ\\rho ς\\varsigma "
    "σ\\sigma τ\\tau υ\\upsilon φ\\varphi ϕ\\phi χ\\chi ψ\\psi ω\\omega "
    "Γ\\Gamma Δ\\Delta Θ\\Theta Λ\\Lambda Ξ\\Xi Π\\Pi Σ\\Sigma Υ\\Upsilon Φ\\Phi Ψ\\Psi Ω\\Omega "
    "ΑA ΒB ΕE ΖZ ΗH ΙI ΚK ΜM ΝN ΟO ΡP ΤT ΧX "
    "−- ±\\pm ×\\times ÷\\div ·\\cdot ≤\\leq ≥\\geq ≠\\neq ≈\\approx ∼\\sim ∝\\propto ∈\\in "
    "∞\\infty √\\surd ∇\\nabla ∂\\partial ∆\\Delta ℓ\\ell ‖\\| →\\rightarrow ←\\leftarrow ′' "
    "⁰^0 ¹^1 ²^2 ³^3 ⁴^4 ⁵^5 ⁶^6 ⁷^7 ⁸^8 ⁹^9 ⁺^+ ⁻^- ½1/2 "
    "₀_0 ₁_1 ₂_2 ₃_3 ₄_4 ₅_5 ₆_6 ₇_7 ₈_8 ₉_9 ₜ_t ₓ_x ";

/* Writes the character that starts here, which is not ASCII, and returns its length. One that
 * pdflatex lacks is shown by its code there, and is left to the font in XeLaTeX and LuaLaTeX. */
static int put_latex_character(const unsigned char *at, FILE *out)
{
    char character[5] = {(char)*at};
    unsigned code = *at;
    int length = 1;
    for (; length < 4 && (at[length] & 0xc0) == 0x80; length++) {
        character[length] = (char)at[length];
        code = code << 6 | (at[length] & 0x3f);
    }
    const char *symbol = strstr(latex_symbols, character);
    if (length == 1)
        putc_unlocked('?', out); /* It is not UTF-8. */
    else if (symbol)
        fprintf(out, "${%.*s}$", (int)strcspn(symbol + length, " "), symbol + length);
    else if (strstr(latex_letters, character))
        fputs(character, out);
    else
        fprintf(out, "\\ifdefined\\Umathchar %s\\else[U+%04X]\\fi{}", character,
                code & ((1U << (5 * length + 1)) - 1));
    return length;
}

static void put_latex(const char *text, FILE *out)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at >= 128)
            at += put_latex_character(at, out) - 1;
        else if (latex_spelling[*at])
            fputs(latex_spelling[*at], out);
        else if (strchr("#$%&_{}", *at))
            fprintf(out, "\\%c", *at);
        else
            putc_unlocked(is_control(*at) ? ' ' : *at, out);
        if (at[0] == '-' && at[1] == '-')
            fputs("{}", out);
    }
}

const char *ss_latex_of(const char *text, ss_arena *arena)
{
    ss_text_stream latex;
    put_latex(text, ss_text_stream_open(&latex));
    return ss_text_stream_close(&latex, arena);
}
