"""Asks the Kotlin compiler's K1 front end, through JPype, where each call leads. It needs a JDK and kotlinc 2.3.

The files form one module for the JVM, so of a multiplatform project name the common and JVM sources. A call that does
not resolve cleanly stays unresolved. Infix calls and the constructors of supertypes are calls. Properties, operators
and annotations are not, and members that the compiler writes, as `copy`, are values.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jpype  # type: ignore[import-untyped, import-not-found, unused-ignore]
from sites import OUTSIDE, Checkout, Kind, Site, Target, write


def kotlin(name: str) -> Any:
    return jpype.JClass(f"org.jetbrains.kotlin.{name}")


def is_common(path: str) -> bool:
    return "/commonMain/" in path or "/commonTest/" in path


def analyse(files: list[str], jars: list[str]) -> tuple[Any, Any]:
    """The parsed files, and what their names are bound to."""
    settings = kotlin("cli.common.arguments.K2JVMCompilerArguments")()
    settings.setLanguageVersion("1.9")
    settings.setMultiPlatform(True)
    quiet = kotlin("cli.common.messages.MessageCollectorImpl")()
    versions = kotlin("cli.common.arguments.CommonCompilerArgumentsConfiguratorKt").toLanguageVersionSettings(
        settings, quiet
    )
    configuration, keys = kotlin("config.CompilerConfiguration")(), kotlin("config.CommonConfigurationKeys")
    configuration.put(keys.MODULE_NAME, "all")
    configuration.put(keys.MESSAGE_COLLECTOR_KEY, quiet)
    configuration.put(keys.LANGUAGE_VERSION_SETTINGS, versions)
    file, roots = jpype.JClass("java.io.File"), kotlin("cli.jvm.config.JvmContentRootsKt")
    configuration.put(
        kotlin("config.JVMConfigurationKeys").JDK_HOME, file(jpype.java.lang.System.getProperty("java.home"))
    )
    for jar in jars:
        roots.addJvmClasspathRoot(configuration, file(jar))
    for source in files:
        if source.endswith(".java"):
            roots.addJavaSourceRoot(configuration, file(source))
        else:
            kotlin("cli.common.config.ContentRootsKt").addKotlinSourceRoot(configuration, source, is_common(source))
    environment = kotlin("cli.jvm.compiler.KotlinCoreEnvironment").createForProduction(
        jpype.JClass("com.intellij.openapi.util.Disposer").newDisposable(),
        configuration,
        kotlin("cli.jvm.compiler.EnvironmentConfigFiles").JVM_CONFIG_FILES,
    )
    project, parsed = environment.getProject(), environment.getSourceFiles()
    trace = kotlin("cli.jvm.compiler.NoScopeRecordCliBindingTrace")(project)
    parts = jpype.JProxy("kotlin.jvm.functions.Function1", {"invoke": environment.createPackagePartProvider})
    facade = kotlin("cli.jvm.compiler.TopDownAnalyzerFacadeForJVM")
    return parsed, facade.analyzeFilesWithJavaIntegration(
        project, parsed, trace, configuration, parts
    ).getBindingContext()


def line_of(element: Any) -> int:
    lines = jpype.JClass("com.intellij.openapi.util.text.StringUtil")
    return (
        int(
            lines.offsetToLineNumber(
                element.getContainingFile().getViewProvider().getContents(), element.getTextOffset()
            )
        )
        + 1
    )


def target(checkout: Checkout, kind: Kind, descriptor: Any, name: str) -> Target:
    """An inherited member leads to its nearest declaration."""
    is_member = isinstance(descriptor, kotlin("descriptors.CallableMemberDescriptor"))
    if is_member and descriptor.getKind().name() in ("FAKE_OVERRIDE", "DELEGATION"):
        inherited = sorted(descriptor.getOverriddenDescriptors(), key=lambda it: it.getModality().name() == "ABSTRACT")
        return target(checkout, kind, inherited[0], name)
    element = kotlin("resolve.source.PsiSourceElementKt").getPsi(descriptor.getOriginal().getSource())
    if element is None:
        return OUTSIDE
    if kind == "definition" and element.getName() != name:
        kind = "value"
    return checkout.target(kind, element.getContainingFile().getVirtualFile().getPath(), line_of(element), name)


def is_sound(call: Any, bindings: Any) -> bool:
    """An argument or a receiver of a missing type fits every overload."""
    if call is None or not call.getStatus().isSuccess():
        return False
    arguments = [it.getArgumentExpression() for it in call.getCall().getValueArguments()]
    types = [bindings.getType(it) for it in arguments if it is not None]
    types += [it.getType() for it in (call.getDispatchReceiver(), call.getExtensionReceiver()) if it is not None]
    return not any(it is not None and kotlin("types.KotlinTypeKt").isError(it) for it in types)


def targets(checkout: Checkout, call: Any, name: str) -> list[Target]:
    if isinstance(call, kotlin("resolve.calls.model.VariableAsFunctionResolvedCall")):
        return [target(checkout, "value", call.getVariableCall().getResultingDescriptor(), name)]
    called = call.getResultingDescriptor()
    if kotlin("types.error.ErrorUtils").isError(called):
        return []
    if isinstance(called, kotlin("descriptors.ConstructorDescriptor")):
        name = called.getConstructedClass().getName().asString()
        return [
            target(checkout, "definition", called.getConstructedClass(), name),
            target(checkout, "constructor", called, name),
        ]
    if isinstance(called, kotlin("resolve.sam.SamConstructorDescriptor")):
        called = called.getBaseDescriptorForSynthetic()
    return [target(checkout, "definition", called, called.getName().asString())]


def sites(checkout: Checkout, file: Any, bindings: Any) -> Iterator[Site]:
    path = checkout.path(file.getVirtualFile().getPath()) or ""
    search = jpype.JClass("com.intellij.psi.util.PsiTreeUtil").findChildrenOfAnyType
    for node in search(
        file, kotlin("psi.KtCallExpression"), kotlin("psi.KtSuperTypeCallEntry"), kotlin("psi.KtBinaryExpression")
    ):
        is_infix = isinstance(node, kotlin("psi.KtBinaryExpression"))
        callee = (
            node.getOperationReference() if is_infix else kotlin("psi.psiUtil.KtPsiUtilKt").getCallNameExpression(node)
        )
        if callee is not None and callee.getIdentifier() is not None:
            call = kotlin("resolve.calls.util.CallUtilKt").getResolvedCall(node, bindings)
            name = callee.getReferencedName()
            found = targets(checkout, call, name) if is_sound(call, bindings) else []
            if is_common(path) and any(it["path"] and not is_common(it["path"]) for it in found):
                found = []  # Common code calls the `expect`, but in one module the `actual` hides it.
            yield Site(path=path, line=line_of(callee), name=name, targets=found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("pathspecs", nargs="*", help="read only these files")
    parser.add_argument("--kotlin", type=Path, required=True, help="the folder that has lib/kotlin-compiler.jar")
    parser.add_argument("--classpath", default="", help="the jars of its dependencies")
    arguments = parser.parse_args()
    checkout = Checkout(arguments.repository)
    files = checkout.files(".kt", arguments.pathspecs) + checkout.files(".java", arguments.pathspecs)
    jars = [str(arguments.kotlin / f"lib/kotlin-{name}.jar") for name in ("stdlib", "reflect", "test")]
    jpype.startJVM("-Xss64m", classpath=[str(arguments.kotlin / "lib/kotlin-compiler.jar")], convertStrings=True)
    parsed, bindings = analyse(files, [*jars, *filter(None, arguments.classpath.split(":"))])
    for file in parsed:
        write(sites(checkout, file, bindings))


if __name__ == "__main__":
    main()
