/* An instant bot that takes its first option or its last, by a chance that its file's name decides.
   Copies of instant.c would not do for ratings: they play alike, so every pair is an exact draw. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int count, char **words) {
    unsigned liking = 0;
    for (char *letter = strrchr(words[0], '/'); *letter; letter++) liking = liking * 31 + 7 * *letter;
    srand(getpid());
    char *line = NULL;
    size_t size = 0;
    while (getline(&line, &size, stdin) > 0) {
        char *options = strstr(line, "\"options\"");
        char *end = rand() % 100 < 20 + liking % 60 ? strchr(options, ']') : strstr(options, "]]");
        char *start = end;
        while (*start != '[') start--;
        long id = atol(strchr(strstr(line, "\"id\""), ':') + 1);
        printf("{\"id\":%ld,\"cards\":%.*s}\n", id, (int)(end - start + 1), start);
        fflush(stdout);
    }
}
