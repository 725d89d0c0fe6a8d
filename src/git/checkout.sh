#!/bin/sh
# Checks out COMMIT in FOLDER, with its submodules. FOLDER is a repository of its own, which borrows
# the objects of the user's: GIT_FOLDER, whose work tree is TOP. The user's is only ever read.
#
# With CLEAN, all that builds have left goes. With CHANGES, the files that differ in the work tree
# are copied from there. Exits with 3 if only a submodule is at fault.
# shellcheck disable=SC2030,SC2031,SC2153 # a function in parentheses has variables of its own
set -eu

# Runs git on one of the user's repositories. Naming it spares the test of who owns it, which the
# outermost has passed, and with no protocol a partial clone fetches nothing into it.
ask() (
    asked=$1 && shift
    git --git-dir="$asked" --work-tree=. -c protocol.allow=never "$@"
)

# What a linked work tree shares with the main one.
common_folder() (
    cd "$1"
    [ ! -f commondir ] || cd "$(cat commondir)"
    # Git for Windows reads C:/x in a file, and not /c/x
    pwd -W 2>/dev/null || pwd
)

# The settings that decide what a checkout holds, and where missing objects come from.
copy_settings() {
    wanted='^(filter|lfs|remote|url|http|credential|protocol)[.]|^submodule[.].*[.](url|update)$'
    wanted="$wanted"'|^core[.](autocrlf|eol|symlinks|longpaths|attributesfile|sshcommand|askpass)$'
    # shellcheck disable=SC2016 # for the inner shell, which gets "KEY<newline>VALUE"
    for file in "$common/config" "$repository/config.worktree"; do
        ask "$repository" config --file "$file" --includes -z --get-regexp "$wanted" || :
    done | xargs -0 sh -ec 'for setting; do
        key=${setting%%"
"*} value=${setting#*"
"}
        [ "$key" != "$setting" ] || value=true
        case $key=$value in
        remote.*.pushurl=* | lfs.storage=*) continue ;;
        remote.*.url=./* | remote.*.url=../*) value=$0/$value ;;
        esac
        git config --add "$key" "$value"
    done' "$top"
}

# The address of a submodule may be relative to that of "origin", so there must be one.
settle_remotes() {
    if ! git config remote.origin.url >/dev/null; then
        remote=$(git remote | sed 1q)
        branch=$(ask "$repository" symbolic-ref -q --short HEAD) &&
            tracked=$(ask "$repository" config "branch.$branch.remote") && remote=$tracked
        url=$(git config "remote.$remote.url") || url=$top
        git config remote.origin.url "$url"
    fi
    if remote=$(ask "$repository" config extensions.partialclone); then
        git config "remote.$remote.promisor" true
    fi
    git remote | while read -r remote; do git config "remote.$remote.pushurl" /dev/null; done
}

# Makes the current folder a repository that has all that the user's has, and nothing checked out.
borrow() (
    repository=$1 top=$2
    common=$(common_folder "$repository")
    hash=$(ask "$repository" config extensions.objectformat) || hash=sha1
    GIT_DEFAULT_HASH=$hash GIT_DEFAULT_REF_FORMAT=files \
        git -c init.defaultBranch=ruletrace-checkout init -q --template=
    mkdir -p .git/info .git/objects/info
    printf '%s\n' "$common/objects" >.git/objects/info/alternates
    ask "$repository" for-each-ref --format='%(objectname) %(refname)' \
        refs/heads refs/remotes refs/replace refs/tags >.git/packed-refs
    for file in "$common/shallow" "$common/git-crypt" "$repository/git-crypt"; do
        [ ! -e "$file" ] || cp -R "$file" .git/
    done
    [ ! -f "$common/info/attributes" ] || cp "$common/info/attributes" .git/info/
    git config core.hooksPath "$PWD/.git/hooks"
    git config gc.auto 0
    copy_settings
    settle_remotes
    echo "$repository" >.git/borrowed-from
)

has_commit() {
    ask "$1" cat-file -e "$2^{commit}" 2>/dev/null
}

submodule_name() {
    git config -f .gitmodules --name-only --get-regexp '^submodule[.].*[.]path$' |
        while read -r key; do
            key=${key%.path}
            [ "$(git config -f .gitmodules "$key.path")" != "$1" ] || printf %s "${key#submodule.}"
        done
}

# The user's own copy of a submodule: one that has the commit if there is one, and otherwise any.
find_copy() (
    common=$(common_folder "$repository")
    best=
    for place in "$top/$path/.git" "$repository/modules/$name" "$common/modules/$name"; do
        copy=$(git rev-parse --resolve-git-dir "$place" 2>/dev/null) || continue
        if has_commit "$copy" "$commit"; then best=$copy && break; fi
        best=${best:-$copy}
    done
    printf %s "$best"
)

# Whether the user has told git to leave a submodule alone, and the work tree does without it.
is_passed_over() (
    [ -n "$name" ] && [ ! -e "$top/$path/.git" ] || return 1
    update=$(ask "$repository" config "submodule.$name.update" ||
        git config -f .gitmodules "submodule.$name.update") || :
    [ "$update" != none ] || return 0
    if active=$(ask "$repository" config --bool "submodule.$name.active"); then
        [ "$active" = false ]
    else
        ask "$repository" config submodule.active >/dev/null &&
            ! ask "$repository" config -z --get-all submodule.active |
            xargs -0 git -c core.quotePath=false ls-files -- | grep -qxF -- "$path"
    fi
)

check_out_submodule() (
    repository=$1 top=$2 commit=$3 path=$4
    name=$(submodule_name "$path")
    if is_passed_over; then
        rm -rf "./$path" && mkdir "./$path"
        return
    fi
    copy=$(find_copy)
    if [ "$CLEAN" ] || [ "$copy" != "$(cat "./$path/.git/borrowed-from" 2>/dev/null)" ]; then
        rm -rf "./$path" && mkdir "./$path"
    fi
    if [ -z "$copy" ]; then
        [ -z "$name" ] || git --literal-pathspecs -c protocol.file.allow=always \
            submodule -q update --init --recursive --force -- "$path"
        return
    fi
    cd "./$path"
    [ -e .git ] || borrow "$copy" "$top/$path"
    has_commit .git "$commit" || git fetch -q origin "$commit" || git fetch -q --all
    check_out "$commit"
    copy_changes "$copy" "$top/$path"
    check_out_submodules "$copy" "$top/$path"
)

# The copies keep their times, or a product that is not ignored would look up to date.
copy_changes() (
    [ "$CHANGES" ] && [ -e "$2/.git" ] || return 0
    here=$PWD commit=$(git rev-parse HEAD)
    cd "$2"
    # shellcheck disable=SC2016 # for the inner shell
    {
        ask "$1" diff-index -z --name-only --ignore-submodules "$commit"
        ask "$1" ls-files -z --others --exclude-standard
    } | xargs -0 sh -ec 'for file; do
        [ -L "$file" ] || [ ! -d "$file" ] || continue
        case $file in *__pycache__/*) continue ;; esac
        rm -rf "$0/$file"
        [ -L "$file" ] || [ -f "$file" ] || continue
        mkdir -p "$(dirname "$0/$file")" && cp -Pp "./$file" "$0/$file"
    done' "$here"
)

check_out_submodules() {
    git -c core.quotePath=false ls-files --stage | grep '^160000 ' |
        while read -r _ commit _ path; do
            check_out_submodule "$1" "$2" "$commit" "$path" </dev/null
        done
}

check_out() {
    git checkout -q --force --no-recurse-submodules --detach "$1"
    if [ "$CLEAN" ]; then
        git clean -q -ffdx
    else
        # Python trusts its bytecode if the source has the same size, and was written in the same second.
        git clean -q -fx -- '*.pyc' ':!*/site-packages/*'
    fi
}

mkdir -p "$FOLDER"
cd "$FOLDER"
[ -e .git ] || borrow "$GIT_FOLDER" "$TOP"
check_out "$COMMIT"
copy_changes "$GIT_FOLDER" "$TOP"
trap '[ $? = 0 ] || exit 3' EXIT
check_out_submodules "$GIT_FOLDER" "$TOP"
