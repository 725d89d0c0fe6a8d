# Builds with .NET if that is installed, and otherwise with Mono. bin/start then runs the engine.
RUNTIME ?= $(if $(shell command -v dotnet),dotnet,mono)

# A folder of the game's sources to compile too, such as ../Assets/Scripts/Rules.
export GAME_SOURCES =

FIND = find -L . $(if $(GAME_SOURCES),'$(GAME_SOURCES)') -name '*.cs' ! -path './obj/*'

bin/start: $(shell $(FIND) | sed 's/ /\\ /g') Engine.csproj Makefile
ifeq ($(RUNTIME),dotnet)
	dotnet build --nologo --verbosity quiet --disable-build-servers --output bin
	echo 'exec dotnet bin/Engine.dll' >$@
else
	mkdir -p bin
	$(FIND) -exec mcs -debug -out:bin/Engine.exe {} +
	echo 'exec mono --debug bin/Engine.exe' >$@
endif
