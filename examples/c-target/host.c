/* Runs a shader from the c target. Each argument is SLOT=FILE, and the shader works on the files in place. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void shader(char *buffer(const char *slot));

enum { MaxSlots = 64 };
static const char *slots[MaxSlots];
static char *contents[MaxSlots];

static char *buffer(const char *slot) {
  for (int i = 0; i < MaxSlots && slots[i]; ++i)
    if (strcmp(slots[i], slot) == 0)
      return contents[i];
  fprintf(stderr, "no file is given for %s\n", slot);
  exit(1);
}

int main(int argc, char **argv) {
  for (int i = 0; i + 1 < argc && i < MaxSlots; ++i) {
    char *path = argv[i + 1];
    slots[i] = strsep(&path, "=");
    int file = path ? open(path, O_RDWR) : -1;
    contents[i] = mmap(NULL, lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (contents[i] == MAP_FAILED) {
      perror(slots[i]);
      return 1;
    }
  }
  shader(buffer);
  return 0;
}
