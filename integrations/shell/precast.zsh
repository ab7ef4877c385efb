#compdef precast
# Completion for zsh. It asks --help, so it knows whatever the program does.
local program=${(Q)words[1]/#\~/$HOME} command index
local -a choices
choices=(${(f)"$($program --help 2>/dev/null | sed -nE '/^Commands:/,/^$/s/^  ([a-z-]+) +/\1:/p')"})
for ((index = 2; index < CURRENT; index++)); do
    if [[ $words[index] == -C ]]; then
        ((++index == CURRENT)) && { _files -/; return }
    elif [[ -z $command && -n ${(M)choices:#"$words[index]":*} ]]; then
        command=$words[index]
    fi
done
if [[ $PREFIX == -* ]]; then
    choices=(${(f)"$($program $command --help 2>/dev/null |
        sed -nE 's/^  (-[A-Za-z]), (--[a-z-]+)( [^ ]+)?  +(.*)/\1:\4\n\2:\4/p; s/^  (-[A-Za-z-]+)( [^ ]+)?  +/\1:/p')"})
    _describe option choices
elif [[ -z $command ]]; then
    _describe command choices
else
    _files
fi
