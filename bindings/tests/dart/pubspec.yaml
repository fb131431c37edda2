name: netcore_tests
publish_to: none
environment:
  sdk: ^3.7.0
dependencies:
  netcore:
    path: ../netcore-dart
