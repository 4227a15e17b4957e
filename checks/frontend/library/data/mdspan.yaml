# mdspan and its parts ([views.multidim]; libcu++'s cuda/std/__mdspan).
version: 1
functions:
  - {name: "mdspan::mdspan", returns: member_of_mdspan()}
  - {name: "mdspan::operator()", returns: member_of_mdspan()}
  - {name: "mdspan::operator[]", returns: member_of_mdspan()}
  - {name: "mdspan::data_handle", returns: member_of_mdspan()}
  - {name: "mdspan::extents", returns: member_of_mdspan()}
  - {name: "mdspan::mapping", returns: member_of_mdspan()}
  - {name: "mapping::mapping", returns: member_of_mdspan()}
  - {name: "mapping::operator()", returns: member_of_mdspan()}
  - {name: "mapping::extents", returns: member_of_mdspan()}
  - {name: "extents::extents", returns: member_of_mdspan()}
  - {name: "mdspan::extent", arguments: 1, returns: member_of_mdspan()}
  - {name: "mdspan::stride", arguments: 1, returns: member_of_mdspan()}
  - {name: "mapping::stride", arguments: 1, returns: member_of_mdspan()}
  - {name: "extents::extent", arguments: 1, returns: member_of_mdspan()}
