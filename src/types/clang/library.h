// libclang, loaded when a header is first read: it takes longer to load than most commands take to run.
#pragma once

#include "base/str.h"

#include <clang-c/Index.h>

// clang-format off
#define CLANG_FUNCTIONS(X) \
    X(CXIndex, createIndex, (int, int)) \
    X(void, disposeIndex, (CXIndex)) \
    X(enum CXErrorCode, parseTranslationUnit2, (CXIndex, const char *, const char *const *, int, struct CXUnsavedFile *, unsigned, unsigned, CXTranslationUnit *)) \
    X(void, disposeTranslationUnit, (CXTranslationUnit)) \
    X(CXString, getClangVersion, (void)) \
    X(const char *, getCString, (CXString)) \
    X(void, disposeString, (CXString)) \
    X(unsigned, getNumDiagnostics, (CXTranslationUnit)) \
    X(CXDiagnostic, getDiagnostic, (CXTranslationUnit, unsigned)) \
    X(enum CXDiagnosticSeverity, getDiagnosticSeverity, (CXDiagnostic)) \
    X(CXString, getDiagnosticSpelling, (CXDiagnostic)) \
    X(CXSourceLocation, getDiagnosticLocation, (CXDiagnostic)) \
    X(void, disposeDiagnostic, (CXDiagnostic)) \
    X(void, getExpansionLocation, (CXSourceLocation, CXFile *, unsigned *, unsigned *, unsigned *)) \
    X(CXSourceLocation, getRangeStart, (CXSourceRange)) \
    X(CXSourceLocation, getRangeEnd, (CXSourceRange)) \
    X(int, Location_isInSystemHeader, (CXSourceLocation)) \
    X(CXString, getFileName, (CXFile)) \
    X(const char *, getFileContents, (CXTranslationUnit, CXFile, size_t *)) \
    X(void, getInclusions, (CXTranslationUnit, CXInclusionVisitor, CXClientData)) \
    X(CXCursor, getTranslationUnitCursor, (CXTranslationUnit)) \
    X(unsigned, visitChildren, (CXCursor, CXCursorVisitor, CXClientData)) \
    X(CXString, getCursorSpelling, (CXCursor)) \
    X(CXSourceLocation, getCursorLocation, (CXCursor)) \
    X(CXSourceRange, getCursorExtent, (CXCursor)) \
    X(CXType, getCursorType, (CXCursor)) \
    X(CXCursor, getCursorReferenced, (CXCursor)) \
    X(CXCursor, getCursorDefinition, (CXCursor)) \
    X(CXCursor, getCursorSemanticParent, (CXCursor)) \
    X(CXCursor, getSpecializedCursorTemplate, (CXCursor)) \
    X(unsigned, isExpression, (enum CXCursorKind)) \
    X(unsigned, isVirtualBase, (CXCursor)) \
    X(enum CX_CXXAccessSpecifier, getCXXAccessSpecifier, (CXCursor)) \
    X(unsigned, CXXMethod_isVirtual, (CXCursor)) \
    X(unsigned, CXXMethod_isDefaulted, (CXCursor)) \
    X(unsigned, CXXConstructor_isDefaultConstructor, (CXCursor)) \
    X(unsigned, EnumDecl_isScoped, (CXCursor)) \
    X(unsigned, Cursor_isBitField, (CXCursor)) \
    X(long long, Cursor_getOffsetOfField, (CXCursor)) \
    X(int, Cursor_getNumArguments, (CXCursor)) \
    X(CXCursor, Cursor_getArgument, (CXCursor, unsigned)) \
    X(CXType, getCanonicalType, (CXType)) \
    X(CXCursor, getTypeDeclaration, (CXType)) \
    X(CXString, getTypeSpelling, (CXType)) \
    X(CXType, getTypedefDeclUnderlyingType, (CXCursor)) \
    X(CXType, Type_getNamedType, (CXType)) \
    X(long long, Type_getSizeOf, (CXType)) \
    X(long long, Type_getAlignOf, (CXType)) \
    X(long long, Type_getOffsetOf, (CXType, const char *)) \
    X(unsigned, Type_visitFields, (CXType, CXFieldVisitor, CXClientData)) \
    X(CXType, Type_getTemplateArgumentAsType, (CXType, unsigned)) \
    X(CXType, getElementType, (CXType)) \
    X(long long, getNumElements, (CXType)) \
    X(CXType, getPointeeType, (CXType)) \
    X(CXType, getEnumDeclIntegerType, (CXCursor)) \
    X(long long, getEnumConstantDeclValue, (CXCursor)) \
    X(unsigned long long, getEnumConstantDeclUnsignedValue, (CXCursor)) \
    X(CXEvalResult, Cursor_Evaluate, (CXCursor)) \
    X(CXEvalResultKind, EvalResult_getKind, (CXEvalResult)) \
    X(unsigned, EvalResult_isUnsignedInt, (CXEvalResult)) \
    X(long long, EvalResult_getAsLongLong, (CXEvalResult)) \
    X(unsigned long long, EvalResult_getAsUnsigned, (CXEvalResult)) \
    X(double, EvalResult_getAsDouble, (CXEvalResult)) \
    X(void, EvalResult_dispose, (CXEvalResult))
// clang-format on

#define CLANG_MEMBER(result, name, parameters) result(*name) parameters; // NOLINT(bugprone-macro-parentheses)

typedef struct Clang {
    CLANG_FUNCTIONS(CLANG_MEMBER)
    Arena *arena;
} Clang;

typedef VEC(CXCursor) Cursors;

// On failure `reason` says why.
bool clang_load(Arena *arena, Clang *clang, Str *reason);

// Copies the string into the arena, and frees it.
Str clang_text(const Clang *clang, CXString string);
Cursors clang_children(const Clang *clang, CXCursor parent);
// A struct's own fields. Unlike its children, these are there for a template's instance too.
Cursors clang_fields(const Clang *clang, CXType record);
