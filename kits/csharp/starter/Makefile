# Builds with .NET if that is installed, and otherwise with Mono. bin/start then runs the engine.
RUNTIME ?= $(if $(shell command -v dotnet),dotnet,mono)

bin/start: $(wildcard *.cs) Engine.csproj
ifeq ($(RUNTIME),dotnet)
	dotnet build --nologo --verbosity quiet --disable-build-servers --output bin
	echo 'exec dotnet bin/Engine.dll' >$@
else
	mkdir -p bin
	mcs -debug -out:bin/Engine.exe $(filter %.cs,$^)
	echo 'exec mono --debug bin/Engine.exe' >$@
endif
