# For all Dart here. The rules are listed, so that nothing but the SDK is needed.
formatter:
  page_width: 120
analyzer:
  language:
    strict-casts: true
    strict-inference: true
    strict-raw-types: true
linter:
  rules:
    - always_declare_return_types
    - annotate_overrides
    - avoid_dynamic_calls
    - avoid_init_to_null
    - avoid_renaming_method_parameters
    - avoid_shadowing_type_parameters
    - await_only_futures
    - camel_case_types
    - collection_methods_unrelated_type
    - constant_identifier_names
    - control_flow_in_finally
    - curly_braces_in_flow_control_structures
    - empty_catches
    - exhaustive_cases
    - file_names
    - hash_and_equals
    - library_private_types_in_public_api
    - no_duplicate_case_values
    - non_constant_identifier_names
    - overridden_fields
    - prefer_collection_literals
    - prefer_final_fields
    - prefer_final_locals
    - prefer_initializing_formals
    - prefer_is_empty
    - prefer_single_quotes
    - recursive_getters
    - type_annotate_public_apis
    - unawaited_futures
    - unnecessary_late
    - unnecessary_this
    - unrelated_type_equality_checks
    - use_rethrow_when_possible
    - use_super_parameters
    - void_checks
