# Completion for fish. It asks --help, so it knows whatever the program does.
function __precast_choices
    set -l words (commandline --tokenize --cut-at-cursor --current-process)
    set -l program (string replace -r '^~' $HOME -- $words[1])
    set -l choices ($program --help 2>/dev/null | sed -nE '/^Commands:/,/^$/s/^  ([a-z-]+) +/\1\t/p')
    set -l names (string replace -r '\t.*' '' -- $choices)
    set -l chosen
    set -l previous
    for each in $words[2..]
        if test -z "$chosen"; and test "$previous" != -C; and contains -- $each $names
            set chosen $each
        end
        set previous $each
    end
    set -l word (commandline --current-token --cut-at-cursor)
    if test "$previous" = -C
        __fish_complete_directories "$word" ''
    else if string match -q -- '-*' "$word"
        $program $chosen --help 2>/dev/null |
            sed -nE 's/^  (-[A-Za-z]), (--[a-z-]+)( [^ ]+)?  +(.*)/\1\t\4\n\2\t\4/p; s/^  (-[A-Za-z-]+)( [^ ]+)?  +/\1\t/p'
    else if test -z "$chosen"
        printf '%s\n' $choices
    else
        __fish_complete_path "$word"
    end
end
complete --command precast --no-files --arguments '(__precast_choices)'
