/* The templates, the style and the script, which cmake/embed.cmake turns into C. */
#ifndef ODDS_REPORT_ASSETS_H
#define ODDS_REPORT_ASSETS_H

typedef struct {
    const char *name;
    const unsigned char *text; /* after a line end, so that its first line starts as others do */
} Asset;

/* Ends in one without a name. */
extern const Asset PAGE_ASSETS[];

#endif
