# Bash completion for cuda-probe. Commands and options come from the program's own --help.
# shellcheck shell=bash

# _cuda_probe_offer WORD COMPGEN-ARGUMENT...
_cuda_probe_offer() {
    mapfile -t COMPREPLY < <(compgen "${@:2}" -- "$1")
}

# _cuda_probe_offer_paths WORD -f|-d
_cuda_probe_offer_paths() {
    compopt -o filenames 2>/dev/null
    _cuda_probe_offer "$@"
}

# _cuda_probe_offer_value WORD --OPTION=KIND
_cuda_probe_offer_value() {
    case $2 in
    --format=*) _cuda_probe_offer "$1" -W 'text json flags sarif patch' ;;
    --backend=*) _cuda_probe_offer "$1" -W 'auto cpu gpu' ;;
    --color=*) _cuda_probe_offer "$1" -W 'auto always never' ;;
    --require=*)
        _cuda_probe_offer "${1##*,}" -P "${1%"${1##*,}"}" -W 'cuda nvcc mpi cuda-aware-mpi opencl gpu'
        ;;
    *=DIR | *=DIRS) _cuda_probe_offer_paths "$1" -d ;;
    *=FILE | *=PATH) _cuda_probe_offer_paths "$1" -f ;;
    *=WRAPPER) _cuda_probe_offer_paths "$1" -c ;;
    esac
}

# _cuda_probe_offer_option WORD OPTIONS
_cuda_probe_offer_option() {
    local option names=
    for option in $2; do names+=" ${option/=*/=}"; done
    _cuda_probe_offer "$1" -W "$names"
    [[ ${COMPREPLY[*]} != *= ]] || compopt -o nospace 2>/dev/null
}

_cuda_probe() {
    local program=${1/#\~\//$HOME/} word=$2 command=${COMP_WORDS[1]} before=$((COMP_CWORD - 1))
    local at option options
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        _cuda_probe_offer "$word" -W "--help --version $("$program" --help 2>/dev/null |
            sed -n 's/^  \([a-z][a-z]*\)  .*/\1/p')"
        return
    fi
    for ((at = 2; at < COMP_CWORD; at++)); do
        [[ ${COMP_WORDS[at]} == -- ]] || continue
        if [[ $command =~ ^(link|build)$ ]] && ((at == before)); then
            _cuda_probe_offer_paths "$word" -c
        else
            _cuda_probe_offer_paths "$word" -f
        fi
        return
    done

    options=$("$program" "$command" --help 2>/dev/null | sed -n 's/^  \(--[^ ]*\).*/\1/p')
    # Bash makes a word of the "=" in --option=value.
    [[ ${COMP_WORDS[before]} != = ]] || before=$((before - 1))
    for option in $options; do
        [[ $option == "${COMP_WORDS[before]}"=* ]] || continue
        _cuda_probe_offer_value "$word" "$option"
        return
    done
    if [[ $word == -* || $command =~ ^(toolchain|link|build)$ ]]; then
        [[ ! $command =~ ^(link|build)$ ]] || options+=' --'
        _cuda_probe_offer_option "$word" "$options"
    elif [[ $command == predict ]]; then
        _cuda_probe_offer_paths "$word" -d
    else
        _cuda_probe_offer_paths "$word" -f
    fi
}

complete -F _cuda_probe cuda-probe
