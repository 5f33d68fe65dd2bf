// `older_kernel ABI COMMAND...` runs a command that sees the given version of Landlock's ABI, or no Landlock for 0.
//
// Only the kernel's answer about its version is changed. A program that adapts to that answer then asks for no more
// protection than the older kernel has.
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ASKS_FOR_THE_VERSION = 1, UNSUPPORTED = 99 };

static int version, listener;

// Makes the question about the version end in `action`. Returns what seccomp(2) does.
static int intercept(unsigned action, unsigned flags) {
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, ASKS_FOR_THE_VERSION, 0, 2),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_landlock_create_ruleset, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, action),
    };
    struct sock_fprog program = {sizeof code / sizeof *code, code};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)) return -1;
    return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program);
}

static void *answer_for_ever(void *unused) {
    for (;;) {
        struct seccomp_notif question = {0};
        if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &question) == 0) {
            struct seccomp_notif_resp answer = {.id = question.id, .val = version};
            ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &answer);
        }
    }
    return unused;
}

int main(int count, char **words) {
    if (count < 3) return UNSUPPORTED;
    version = atoi(words[1]);
    if (version == 0) {
        if (intercept(SECCOMP_RET_ERRNO | ENOSYS, 0) == 0) execvp(words[2], words + 2);
        return UNSUPPORTED;
    }

    // A process can have only one listener, so this fails under another older_kernel.
    listener = intercept(SECCOMP_RET_USER_NOTIF, SECCOMP_FILTER_FLAG_NEW_LISTENER);
    if (listener < 0) return UNSUPPORTED;
    pid_t command = fork();
    if (command == 0) {
        execvp(words[2], words + 2);
        return UNSUPPORTED;
    }
    pthread_t thread;
    int status;
    if (pthread_create(&thread, NULL, answer_for_ever, NULL) || waitpid(command, &status, 0) < 0) return UNSUPPORTED;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}
